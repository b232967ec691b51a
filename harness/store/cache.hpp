#pragma once

#include <atomic>
#include <mutex>
#include <optional>

#include "base/blob.hpp"

namespace gavel {

/// Holds any number of blobs in one open file, and frees the space of each with its last copy. Safe to use from
/// several threads.
class SpillFile {
public:
    explicit SpillFile(Fd file) : file_(std::make_shared<const Fd>(std::move(file))) {}

    Blob add(const Blob& content);

private:
    std::shared_ptr<const Fd> file_;
    std::atomic<std::uint64_t> end_ = 0;
};

/// While any copy lives, no gavel evicts the entry or removes the temporary folder that it is for.
using Lease = std::shared_ptr<const void>;

/// A folder that is removed with this object, or by a later gavel if this one is killed.
class TemporaryFolder {
public:
    explicit TemporaryFolder(std::filesystem::path path, Lease lease = {})
        : path_(std::move(path)), lease_(std::move(lease)) {}
    TemporaryFolder(TemporaryFolder&& other) noexcept
        : path_(std::exchange(other.path_, {})), lease_(std::move(other.lease_)) {}
    ~TemporaryFolder();

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
    Lease lease_;
};

struct CacheEntry {
    std::filesystem::path folder;
    Lease lease;
};

/// Folders of files under keys, shared by any number of threads and processes. An entry appears whole or not at all,
/// and is checked before it is used. Entries that nobody holds are evicted as others are added.
class Cache {
public:
    Cache(const std::filesystem::path& root, std::uint64_t limit_bytes);
    /// Trims the cache, if this object added to it.
    ~Cache();

    /// GAVEL_CACHE, else gavel under the XDG cache folder.
    static std::filesystem::path default_root();
    /// GAVEL_CACHE_LIMIT, else 2 GiB.
    static std::uint64_t default_limit();

    const std::filesystem::path& root() const { return root_; }

    /// A damaged entry is removed.
    std::optional<CacheEntry> find(const std::string& key);
    TemporaryFolder make_temporary_folder();
    /// Moves the folder in as the entry, unless another process was first.
    CacheEntry add(const std::string& key, TemporaryFolder content);
    /// Null if another process is making that entry. Otherwise this one is, while the lease lives.
    Lease claim(const std::string& key);
    /// Evicts the least recently used entries down to the limit, and removes what killed processes left.
    void trim();

    /// Keeps bytes on the cache's disk instead of in memory, for as long as a copy of the blob lives.
    Blob spill(const Blob& content);
    /// An empty file on that disk. It has no name, so deleting the cache does not harm it.
    Fd make_unnamed_file();

private:
    class Locks;

    void make_layout();
    void discard(const std::filesystem::path& entry);

    std::filesystem::path root_;
    std::uint64_t limit_bytes_;
    std::shared_ptr<Locks> locks_;
    std::atomic<bool> changed_ = false;
    std::atomic<std::uint64_t> bytes_since_trim_ = 0;
    std::mutex mutex_;

    std::optional<SpillFile> spill_file_;
};

}  // namespace gavel
