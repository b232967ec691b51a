#include "base/files.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "base/decoding.hpp"
#include "base/digest.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace gavel {
namespace {

constexpr std::size_t max_folder_depth = 32;
constexpr std::size_t max_repeated_folders = 10'000, max_repeated_entries = 200'000;

std::vector<fs::directory_entry> sorted_entries(const fs::path& folder) {
    std::vector<fs::directory_entry> entries;
    std::error_code error;
    for (fs::directory_iterator at(folder.empty() ? "." : folder, error), end; !error && at != end; at.increment(error))
        if (!is_litter(at->path().filename().native())) entries.push_back(*at);
    if (error && error != std::errc::no_such_file_or_directory && error != std::errc::not_a_directory) {
        errno = error.value();
        throw_system_error("list this folder", folder);
    }
    std::sort(entries.begin(), entries.end(),
              [](const auto& a, const auto& b) { return natural_less(a.path().native(), b.path().native()); });
    return entries;
}

struct FolderWalk {
    std::vector<fs::path> files;
    std::vector<fs::path> ancestors;
    std::set<fs::path> seen;
    std::size_t repeated_folders = 0;
    std::size_t repeated_entries = 0;

    void add(const fs::path& folder) {
        std::error_code error;
        const fs::path real = fs::canonical(folder, error);
        if (error || std::ranges::count(ancestors, real) > 0) return;
        if (ancestors.size() > max_folder_depth)
            throw ProblemError(fmt::format("folders are nested more than {} deep", max_folder_depth), "flatten them",
                               folder);
        const std::vector<fs::directory_entry> entries = sorted_entries(folder);
        if (!seen.insert(real).second) count_repeat(folder, entries.size());
        ancestors.push_back(real);
        for (const auto& entry : entries) {
            // A dangling link is listed, so that whoever needs the file can name it as missing.
            if (entry.is_directory(error))
                add(entry.path());
            else if (entry.is_regular_file(error) || !entry.exists(error))
                files.push_back(entry.path());
        }
        ancestors.pop_back();
    }

    /// A few folders that each link twice to the next can list as millions.
    void count_repeat(const fs::path& folder, std::size_t entries) {
        repeated_entries += entries;
        if (++repeated_folders > max_repeated_folders || repeated_entries > max_repeated_entries)
            throw ProblemError(fmt::format("links list the same folders again over {} times, or with over {} entries",
                                           max_repeated_folders, max_repeated_entries),
                               "remove the links that lead to other links", folder);
    }
};

fs::path through_link(const fs::path& path) {
    std::error_code ignored;
    return fs::is_symlink(path, ignored) ? fs::weakly_canonical(path) : path;
}

void copy_mode_and_owner(const fs::path& from, int to) {
    struct stat status {};
    if (::stat(from.c_str(), &status) != 0) return;
    // Only root may give a file away, but anyone may keep its group.
    if (::fchown(to, status.st_uid, status.st_gid) != 0 && ::fchown(to, -1, status.st_gid) != 0)
        status.st_mode &= ~S_IRWXG;
    ::fchmod(to, status.st_mode & 0777);
}

}  // namespace

std::string read_file(const fs::path& path) {
    return Blob::from_file(path).read();
}

std::string read_text_file(const fs::path& path, std::size_t limit) {
    const std::string bytes = Blob::from_file(path).read(limit + 1);
    if (bytes.size() > limit)
        throw ProblemError(fmt::format("this file is larger than the limit of {}", format_bytes(limit)),
                           "check that it is the right file", path);
    return decode_text(bytes);
}

void write_file_atomically(const fs::path& path, Reader& content) {
    std::error_code ignored;
    // A device or a pipe, such as /dev/null, must not be replaced.
    if (fs::is_other(fs::status(path, ignored))) return copy_all(content, create_file(path).get());
    const fs::path target = through_link(path);
    const fs::path temporary = target.parent_path() / (".gavel-" + random_name());
    try {
        make_folders(target.parent_path());
        const Fd file = create_file(temporary);
        copy_mode_and_owner(target, file.get());
        copy_all(content, file.get());
        if (::rename(temporary.c_str(), target.c_str()) != 0) throw_system_error("write this file");
    } catch (const Error& error) {
        ::unlink(temporary.c_str());
        throw error.at(path);
    }
}

void write_file_atomically(const fs::path& path, std::string_view content) {
    MemoryReader reader(content);
    write_file_atomically(path, reader);
}

void require_writable(const fs::path& path) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (fs::is_directory(status) || !path.has_filename())
        throw RequestError("this names a folder", "name a file", path);
    errno = error.value();
    if (error && errno != ENOENT) throw_system_error("write this file", path);
    if (fs::is_other(status) && ::access(path.c_str(), W_OK) != 0) throw_system_error("write this file", path);
    if (fs::is_other(status)) return;
    fs::path folder = full_path(through_link(path)).parent_path();
    while (!fs::exists(fs::symlink_status(folder, error))) folder = folder.parent_path();
    const fs::path trial = folder / (".gavel-" + random_name());
    if (::mkdir(trial.c_str(), 0700) != 0) throw_system_error("write this file", path);
    ::rmdir(trial.c_str());
}

void write_private_file(const fs::path& path, Reader& content, int mode) {
    make_folders(path.parent_path());
    copy_all(content, create_file(path, mode).get());
}

void make_folders(const fs::path& path) {
    std::error_code error;
    if (!path.empty()) fs::create_directories(path, error);
    errno = error.value();
    if (error) throw_system_error("make the folder", path);
}

bool is_file(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

bool is_folder(const fs::path& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

bool is_litter(std::string_view name) {
    return name.starts_with('.') || name.ends_with('~') || (name.starts_with('#') && name.ends_with('#')) ||
           name == "__MACOSX" || name == "__pycache__" || name == "Thumbs.db" || name == "desktop.ini" ||
           name.ends_with(":Zone.Identifier");
}

std::vector<fs::path> list_folder(const fs::path& folder) {
    const auto entries = sorted_entries(folder);
    return {entries.begin(), entries.end()};
}

std::vector<fs::path> list_files_below(const fs::path& folder) {
    FolderWalk walk;
    walk.add(folder);
    return std::move(walk.files);
}

fs::path full_path(const fs::path& path) {
    const fs::path full = fs::absolute(path.empty() ? "." : path).lexically_normal();
    return full.has_filename() ? full : full.parent_path();
}

bool is_within(const fs::path& path, const fs::path& folder) {
    return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

bool is_safe_relative_path(std::string_view name) {
    const fs::path path(name);
    return !name.empty() && name.find('\0') == std::string_view::npos && path.is_relative() &&
           std::ranges::find(path, "..") == path.end();
}

}  // namespace gavel
