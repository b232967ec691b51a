#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/blob.hpp"
#include "base/fd.hpp"

namespace gavel {

/// A folder that is removed with this object, or by a later gavel if this one is killed.
class TemporaryFolder {
public:
    explicit TemporaryFolder(std::filesystem::path path) : path_(std::move(path)) {}
    TemporaryFolder(TemporaryFolder&& other) noexcept : path_(std::exchange(other.path_, {})) {}
    ~TemporaryFolder();

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

/// Folders of files under keys, shared by any number of threads and processes. An entry appears whole or not at all,
/// is checked before it is used, and is not evicted while a Cache that found it lives.
class Cache {
public:
    Cache(const std::filesystem::path& root, std::uint64_t limit_bytes);
    /// Trims the cache, if this object added to it.
    ~Cache();

    /// GAVEL_CACHE, else gavel under the XDG cache folder.
    static std::filesystem::path default_root();
    /// GAVEL_CACHE_LIMIT, else 2 GiB.
    static std::uint64_t default_limit();

    /// The entry's folder. A damaged entry is removed.
    std::optional<std::filesystem::path> find(const std::string& key);
    TemporaryFolder make_temporary_folder();
    /// A new folder that lasts as long as this object.
    std::filesystem::path make_work_folder();
    /// Notes what a work folder holds, such as an archive's path, so that messages can name that instead.
    void note_origin(const std::filesystem::path& folder, const std::filesystem::path& origin) {
        origins_.emplace_back(folder, origin);
    }
    const std::vector<std::pair<std::filesystem::path, std::filesystem::path>>& origins() const { return origins_; }
    /// Keeps bytes on disk instead of in memory, for as long as a copy of the blob lives.
    Blob spill(Reader& content);
    /// Moves the folder in as the entry, unless another process was first.
    std::filesystem::path add(const std::string& key, TemporaryFolder content);
    /// Whether this is the only living Cache to have claimed the key.
    bool claim(const std::string& key);
    /// Evicts the least recently used entries down to the limit, and removes what killed processes left.
    void trim();

private:
    std::filesystem::path new_work_path();
    void discard(const std::filesystem::path& entry);

    std::filesystem::path root_;
    std::uint64_t limit_bytes_;
    Fd locks_;
    std::atomic<bool> changed_ = false;
    std::mutex mutex_;
    std::optional<TemporaryFolder> work_;
    std::vector<std::pair<std::filesystem::path, std::filesystem::path>> origins_;
};

}  // namespace gavel
