#include "store/entry_check.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <ctime>

#include "base/blob.hpp"
#include "base/digest.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace gavel {
namespace {

/// Hashing a precompiled header would take longer than the compilation that needs it.
constexpr std::uint64_t max_hashed_bytes = 32 * mib;
/// A file that is younger could change again within one tick of a coarse file system's clock.
constexpr std::time_t settling_seconds = 3;

std::vector<fs::path> sorted_files(const fs::path& folder) {
    std::vector<fs::path> files;
    for (const auto& file : fs::recursive_directory_iterator(folder))
        if (file.is_symlink() || !file.is_directory()) files.push_back(file);
    std::sort(files.begin(), files.end());
    return files;
}

/// The total size, then a digest of the key and of every file's name, mode and content.
std::string describe(const std::string& key, const fs::path& folder) {
    KeyBuilder digest;
    digest.add(key);
    std::uint64_t total = 16 * kib;
    for (const fs::path& file : sorted_files(folder)) {
        if (fs::is_symlink(file)) {
            digest.add(file.lexically_relative(folder).native()).add(fs::read_symlink(file).native());
            continue;
        }
        const std::uint64_t size = fs::file_size(file);
        total += size + 16 * kib;
        digest.add(file.lexically_relative(folder).native());
        digest.add(std::to_string(static_cast<int>(fs::status(file).permissions() & fs::perms::owner_all)));
        digest.add(size <= max_hashed_bytes
                       ? Blob::from_file(file).digest()
                       : fmt::format("{} {}", size, fs::last_write_time(file).time_since_epoch().count()));
    }
    return fmt::format("{} {}\n", total, digest.key());
}

/// Empty if it is missing.
std::string read_note(const fs::path& path) {
    const Fd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file && (errno == EMFILE || errno == ENFILE)) throw_system_error("read the cache", path);
    return file ? read_all(file, 256) : "";
}

/// Changes with any write to the files, since no program can set a change time back, and at each boot, since a crash
/// may lose data and keep the times. Nothing if it cannot be relied on.
std::optional<std::string> stamp_of(const fs::path& folder, const std::string& manifest) {
    const std::string boot = read_note("/proc/sys/kernel/random/boot_id");
    if (boot.empty()) return std::nullopt;
    KeyBuilder stamp;
    stamp.add(boot).add(manifest);
    for (const fs::path& file : sorted_files(folder)) {
        struct stat status {};
        if (::lstat(file.c_str(), &status) != 0 || status.st_ctime + settling_seconds > std::time(nullptr))
            return std::nullopt;
        stamp.add(fmt::format("{} {} {} {}.{}", file.native(), status.st_ino, status.st_size, status.st_ctime,
                              status.st_ctim.tv_nsec));
    }
    return stamp.key();
}

/// A stamp that is cut short or missing matches nothing, so a failure here only costs time.
void remember(const std::string& stamp, const fs::path& path) {
    try {
        write_all(create_file(path).get(), stamp);
    } catch (const Error&) {
        return;
    }
}

}  // namespace

void write_manifest(const std::string& key, const fs::path& files, const fs::path& entry) {
    write_all(create_file(entry / "manifest").get(), describe(key, files));
}

std::optional<std::uint64_t> entry_size(const fs::path& entry) {
    return to_integer(split(read_note(entry / "manifest"), ' ').front());
}

std::string identity_of_files(const fs::path& folder) {
    std::string identity;
    std::error_code error;
    for (fs::recursive_directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
        struct stat status {};
        ::lstat(at->path().c_str(), &status);
        identity += fmt::format("{} {}.{};", status.st_ino, status.st_ctime, status.st_ctim.tv_nsec);
    }
    return identity;
}

bool is_intact(const std::string& key, const fs::path& entry) {
    try {
        const std::string manifest = read_note(entry / "manifest");
        const auto stamp = stamp_of(entry / "files", manifest);
        if (stamp == read_note(entry / "checked")) return true;
        if (manifest != describe(key, entry / "files")) return false;
        if (stamp) remember(*stamp, entry / "checked");
        return true;
    } catch (const std::exception&) {
        // Running out of descriptors is no reason to discard what others may be using.
        if (errno == EMFILE || errno == ENFILE) throw_system_error("read the cache", entry);
        return false;
    }
}

}  // namespace gavel
