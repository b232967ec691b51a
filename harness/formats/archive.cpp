#include "formats/archive.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <zip.h>

#include <algorithm>
#include <climits>
#include <set>

#include <fcntl.h>
#include "base/decoding.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace gavel {
namespace {

constexpr std::uint64_t max_entries = 100'000;
constexpr int max_depth = 32;

using Zip = std::unique_ptr<zip_t, decltype(&zip_discard)>;

struct Entry {
    zip_uint64_t index = 0;
    std::string name;
    std::uint64_t size = 0;
    bool is_folder = false;
    bool is_link = false;
    bool is_executable = false;
    std::time_t time = 0;
};

[[noreturn]] void refuse_damaged(std::string_view reason) {
    throw ProblemError(fmt::format("cannot unpack this archive: {}", reason),
                       "it is damaged or is not a plain zip file; download or pack it again");
}

[[noreturn]] void refuse_past_limit(const std::string& what) {
    throw ProblemError("this archive is past the limit of " + what, "unpack it yourself, and name the folder");
}

[[noreturn]] void refuse_escape(std::string_view kind, const std::string& name) {
    throw ProblemError(fmt::format("the {} '{}' leads out of the archive", kind, name),
                       "pack it again without that entry");
}

/// Never yields more than the size that was declared, and so checked against the limit.
class EntryReader final : public Reader {
public:
    EntryReader(zip_t* zip, const Entry& entry)
        : entry_(entry), file_(zip_fopen_index(zip, entry.index, 0), zip_fclose) {
        if (!file_) refuse_damaged(entry.name + ": " + zip_strerror(zip));
    }

    std::size_t read(char* buffer, std::size_t capacity) override {
        const zip_int64_t count = zip_fread(file_.get(), buffer, capacity);
        if (count < 0) refuse_damaged(entry_.name + ": " + zip_file_strerror(file_.get()));
        total_ += count;
        if (total_ > entry_.size || (count == 0 && capacity > 0 && total_ < entry_.size))
            refuse_damaged(entry_.name + " is not of its stated size");
        return count;
    }

private:
    const Entry& entry_;
    std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file_;
    std::uint64_t total_ = 0;
};

Zip open_zip(const fs::path& path) {
    if (!is_file(path)) throw ProblemError("there is no such file", "check the path");
    int code = 0;
    Zip zip(zip_open(path.c_str(), ZIP_RDONLY, &code), zip_discard);
    if (zip) return zip;
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    const std::string reason = zip_error_strerror(&error);
    zip_error_fini(&error);
    refuse_damaged(reason);
}

std::string entry_name(zip_t* zip, zip_uint64_t index, const std::string& encoding) {
    const auto name = [&](zip_flags_t reading) -> std::string {
        const char* found = zip_get_name(zip, index, reading);
        if (!found) refuse_damaged(zip_strerror(zip));
        return found;
    };
    if (encoding.empty()) return name(ZIP_FL_ENC_GUESS);
    // The strict reading leaves a name as it is only if it is ASCII or marked as UTF-8.
    const std::string raw = name(ZIP_FL_ENC_RAW);
    return raw == name(ZIP_FL_ENC_STRICT) ? raw : to_utf8(raw, encoding);
}

Entry read_entry(zip_t* zip, zip_uint64_t index, const std::string& encoding) {
    zip_stat_t facts;
    zip_uint8_t system = 0;
    zip_uint32_t attributes = 0;
    if (zip_stat_index(zip, index, ZIP_FL_ENC_RAW, &facts) != 0 ||
        zip_file_get_external_attributes(zip, index, 0, &system, &attributes) != 0)
        refuse_damaged(zip_strerror(zip));
    if (facts.encryption_method != ZIP_EM_NONE)
        throw ProblemError("this archive is encrypted", "unpack it with its password, and name the folder");
    const std::string name = replace_all(entry_name(zip, index, encoding), "\\", "/");
    if (!is_safe_relative_path(name) || name.find(":/") == 1) refuse_escape("entry", name);
    if (std::ranges::count(name, '/') > max_depth) refuse_past_limit(fmt::format("{} nested folders", max_depth));
    const mode_t mode = system == ZIP_OPSYS_UNIX || system == ZIP_OPSYS_OS_X ? attributes >> 16 : 0;
    return {.index = index,
            .name = fs::path(name).lexically_normal(),
            .size = facts.size,
            .is_folder = name.ends_with('/') || S_ISDIR(mode),
            .is_link = S_ISLNK(mode),
            .is_executable = (mode & 0111) != 0,
            .time = facts.mtime};
}

std::vector<Entry> checked_entries(zip_t* zip, const std::string& encoding, std::uint64_t most_bytes) {
    const auto count = static_cast<std::uint64_t>(zip_get_num_entries(zip, 0));
    if (count > max_entries) refuse_past_limit(fmt::format("{} entries", max_entries));
    std::vector<Entry> entries;
    std::set<std::string> files, folders;
    std::uint64_t room = most_bytes;
    for (zip_uint64_t index = 0; index < count; ++index) {
        Entry entry = read_entry(zip, index, encoding);
        if (entry.size > room) refuse_past_limit(format_bytes(most_bytes) + " unpacked");
        room -= entry.size;
        if (!entry.is_folder && !files.insert(entry.name).second)
            throw ProblemError(fmt::format("this archive holds '{}' twice", entry.name), "pack it again");
        for (std::size_t at = 0; (at = entry.name.find('/', at + 1)) != std::string::npos;)
            folders.insert(entry.name.substr(0, at));
        if (files.size() + folders.size() > max_entries) refuse_past_limit(fmt::format("{} entries", max_entries));
        if (!entry.name.starts_with("__MACOSX/")) entries.push_back(std::move(entry));
    }
    for (const std::string& folder : folders)
        if (files.contains(folder))
            throw ProblemError(fmt::format("'{}' is a folder in this archive, and also a file or link", folder),
                               "pack it again");
    return entries;
}

/// Drops the one folder that holds everything but litter, if there is one.
void look_through_top_folder(std::vector<Entry>& entries) {
    std::string top;
    for (const Entry& entry : entries) {
        const std::string first = entry.name.substr(0, entry.name.find('/'));
        if (is_litter(first)) continue;
        if ((first == entry.name && !entry.is_folder) || (!top.empty() && top != first + "/")) return;
        top = first + "/";
    }
    std::erase_if(entries, [&](const Entry& entry) { return !entry.name.starts_with(top); });
    for (Entry& entry : entries) entry.name.erase(0, top.size());
}

/// Links to folders can make a small archive list as a vast one.
void limit_listing_through_links(const fs::path& root) {
    std::uint64_t count = 0;
    std::error_code ignored;
    for (fs::recursive_directory_iterator at(root, fs::directory_options::follow_directory_symlink), end; at != end;
         ++at) {
        if (++count > max_entries) refuse_past_limit(fmt::format("{} entries", max_entries));
        if (at.depth() > max_depth) refuse_past_limit(fmt::format("{} nested folders", max_depth));
        if (at->is_symlink() && (!at->is_directory(ignored) ||
                                 is_within(fs::canonical(at->path().parent_path()), fs::canonical(at->path()))))
            at.disable_recursion_pending();
    }
}

/// Links come after all files and folders, so that nothing is written through one.
void make_links(zip_t* zip, const std::vector<Entry>& links, const fs::path& root) {
    std::error_code error;
    for (const Entry& link : links) {
        EntryReader reader(zip, link);
        const fs::path target = read_all(reader, PATH_MAX);
        if (!is_safe_relative_path((fs::path(link.name).parent_path() / target).lexically_normal().native()))
            refuse_escape("link", link.name);
        fs::create_symlink(target, root / link.name, error);
        if (error) refuse_damaged(link.name + ": " + error.message());
    }
    const fs::path real_root = fs::canonical(root);
    for (const Entry& link : links) {
        const fs::path path = root / link.name;
        const fs::path target = fs::weakly_canonical(path.parent_path() / fs::read_symlink(path), error);
        if (error) refuse_damaged(link.name + ": " + error.message());
        if (!is_within(target, real_root)) refuse_escape("link", link.name);
    }
    if (!links.empty()) limit_listing_through_links(root);
}

void unpack_entries(const Zip& zip, const std::vector<Entry>& entries, const fs::path& root) {
    std::vector<Entry> links;
    make_folders(root);
    for (const Entry& entry : entries) {
        if (entry.is_folder) {
            make_folders(root / entry.name);
        } else if (entry.is_link) {
            make_folders((root / entry.name).parent_path());
            links.push_back(entry);
        } else {
            EntryReader reader(zip.get(), entry);
            write_private_file(root / entry.name, reader, entry.is_executable ? 0755 : 0644);
            const timespec times[] = {{entry.time, 0}, {entry.time, 0}};
            if (::utimensat(AT_FDCWD, (root / entry.name).c_str(), times, 0) != 0)
                throw_system_error("date an unpacked file");
        }
    }
    make_links(zip.get(), links, root);
}

}  // namespace

bool is_archive(const fs::path& path) {
    const std::string extension = ascii_lower(path.extension().native());
    return (extension == ".zip" || extension == ".kpp") && !is_folder(path);
}

fs::path Archives::unpack(const fs::path& archive) {
    return unpack_with(archive, [&](const fs::path& root) {
        const Zip zip = open_zip(archive);
        std::vector<Entry> entries = checked_entries(zip.get(), name_encoding_, max_unpacked_bytes);
        look_through_top_folder(entries);
        unpack_entries(zip, entries, root);
    });
}

fs::path Archives::unpack_work(const fs::path& archive, std::uint64_t& room) {
    return unpack_with(archive, [&](const fs::path& root) {
        const Zip zip = open_zip(archive);
        std::vector<Entry> entries = checked_entries(zip.get(), name_encoding_, room);
        std::erase_if(entries, [](const Entry& entry) { return entry.is_link; });
        for (const Entry& entry : entries) room -= entry.size;
        unpack_entries(zip, entries, root);
    });
}

fs::path Archives::unpack_with(const fs::path& archive, const std::function<void(const fs::path& root)>& unpack_into) {
    const fs::path stem = archive.stem();
    const TemporaryFolder& folder = folders_.emplace_back(cache_.make_temporary_folder());
    fs::path root = folder.path() / (stem == "." || stem == ".." ? "archive" : stem);
    mounts_.emplace_back(root, archive);
    try {
        unpack_into(root);
    } catch (const Error& error) {
        if (error.faults().front().file.empty()) throw error.at(archive);
        throw;
    }
    unpacked_.push_back(archive);
    return root;
}

}  // namespace gavel
