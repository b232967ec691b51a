#include "store/cache.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "store/entry_check.hpp"

namespace gavel {
namespace {

/// Each name has one byte of the lock file, so that one descriptor holds any number of locks.
bool lock(const Fd& file, const std::string& name, int type, bool wait) {
    struct flock range {};
    range.l_type = type;
    range.l_start = sha256_prefix(name) >> 2;
    range.l_len = 1;
    while (::fcntl(file.get(), wait ? F_OFD_SETLKW : F_OFD_SETLK, &range) != 0)
        if (errno != EINTR) return false;
    return true;
}

Fd open_locks(const fs::path& root) {
    return Fd(::open((root / "locks").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
}

}  // namespace

/// Counts this process's leases on each name, since the kernel keeps only one lock for them all.
class Cache::Locks : public std::enable_shared_from_this<Locks> {
public:
    /// Opens the lock file, and does so again with the same leases if it has been deleted.
    void open(const fs::path& root) {
        const std::lock_guard guard(mutex_);
        struct stat status {};
        if (file_ && ::fstat(file_.get(), &status) == 0 && status.st_nlink > 0) return;
        Fd opened = open_locks(root);
        if (!opened) throw_system_error("use the cache", root);
        file_ = std::move(opened);
        for (const auto& [name, count] : counts_) lock(file_, name, F_RDLCK, true);
    }

    Lease lease(const std::string& name) {
        const std::lock_guard guard(mutex_);
        if (counts_[name]++ == 0) lock(file_, name, F_RDLCK, true);
        return lease_on(name);
    }

    Lease claim(const std::string& name) {
        const std::lock_guard guard(mutex_);
        if (!lock(file_, name, F_WRLCK, false)) return nullptr;
        ++counts_[name];
        return lease_on(name);
    }

private:
    Lease lease_on(const std::string& name) {
        return {this, [locks = shared_from_this(), name](const void* /*same*/) { locks->release(name); }};
    }

    void release(const std::string& name) {
        const std::lock_guard guard(mutex_);
        if (--counts_[name] > 0) return;
        counts_.erase(name);
        lock(file_, name, F_UNLCK, false);
    }

    std::mutex mutex_;
    Fd file_;
    std::map<std::string, std::size_t> counts_;
};

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    if (!path_.empty()) fs::remove_all(path_, ignored);
}

Cache::Cache(const fs::path& root, std::uint64_t limit_bytes)
    : root_(full_path(root)), limit_bytes_(limit_bytes), locks_(std::make_shared<Locks>()) {
    make_layout();
}

void Cache::make_layout() {
    try {
        for (const char* part : {"entries", "temporary"}) {
            if (is_folder(root_ / part)) continue;
            make_folders(root_ / part);
            ::chmod((root_ / part).c_str(), 0700);
        }
        locks_->open(root_);
    } catch (const SystemError& error) {
        throw SystemError(error.code(), {"cannot use the cache: " + std::generic_category().message(error.code()),
                                         "set GAVEL_CACHE to a folder that you can write to", root_});
    }
}

Cache::~Cache() {
    try {
        if (changed_) trim();
    } catch (const std::exception&) {
        // The next gavel that adds an entry tries again.
    }
}

fs::path Cache::default_root() {
    if (fs::path named = environment_variable("GAVEL_CACHE"); !named.empty()) return named;
    if (const fs::path caches = environment_variable("XDG_CACHE_HOME"); caches.is_absolute()) return caches / "gavel";
    if (const fs::path home = environment_variable("HOME"); !home.empty()) return home / ".cache/gavel";
    throw MachineError("there is no place for the cache", "set GAVEL_CACHE or HOME");
}

std::uint64_t Cache::default_limit() {
    const std::string text = environment_variable("GAVEL_CACHE_LIMIT");
    if (text.empty()) return 2 * gib;
    const auto limit = parse_bytes(text);
    if (!limit) throw MachineError("GAVEL_CACHE_LIMIT: " + limit.error().message, limit.error().help);
    return *limit;
}

std::optional<CacheEntry> Cache::find(const std::string& key) {
    const fs::path entry = root_ / "entries" / key;
    Lease lease = locks_->lease(key);
    std::error_code ignored;
    if (!fs::exists(entry, ignored)) return std::nullopt;
    if (!is_intact(key, entry)) {
        discard(entry);
        return std::nullopt;
    }
    ::utimensat(AT_FDCWD, entry.c_str(), nullptr, 0);
    return CacheEntry{entry / "files", std::move(lease)};
}

TemporaryFolder Cache::make_temporary_folder() {
    // The cache may have been deleted since it was last used.
    make_layout();
    const std::string name = random_name();
    TemporaryFolder folder(root_ / "temporary" / name, locks_->lease(name));
    make_folders(folder.path());
    changed_ = true;
    return folder;
}

Fd Cache::make_unnamed_file() {
    const TemporaryFolder folder = make_temporary_folder();
    Fd file(::open((folder.path() / "file").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
    if (!file) throw_system_error("write to the cache", root_);
    return file;
}

Blob Cache::spill(const Blob& content) {
    std::unique_lock guard(mutex_);
    if (!spill_file_) spill_file_.emplace(make_unnamed_file());
    guard.unlock();
    return spill_file_->add(content);
}

CacheEntry Cache::add(const std::string& key, TemporaryFolder content) {
    const TemporaryFolder staged = make_temporary_folder();
    const fs::path entry = root_ / "entries" / key;
    write_manifest(key, content.path(), staged.path());
    CacheEntry added{entry / "files", locks_->lease(key)};
    bytes_since_trim_ += entry_size(staged.path()).value_or(0);
    if (::rename(content.path().c_str(), (staged.path() / "files").c_str()) != 0 ||
        (::rename(staged.path().c_str(), entry.c_str()) != 0 && !find(key)))
        throw_system_error("add to the cache", entry);
    // Trimming reads every entry's manifest, so it waits until it can free a fair share.
    constexpr std::uint64_t trims_per_limit = 8;
    if (bytes_since_trim_ > limit_bytes_ / trims_per_limit) trim();
    return added;
}

Lease Cache::claim(const std::string& key) {
    return locks_->claim("claim " + key);
}

void Cache::discard(const fs::path& entry) {
    // It takes no lease, which could wait for the lock that `trim` holds.
    const TemporaryFolder bin(root_ / "temporary" / random_name());
    // A full disk may have no room for the new name.
    std::error_code ignored;
    if (::rename(entry.c_str(), bin.path().c_str()) != 0 && errno != ENOENT) fs::remove_all(entry, ignored);
}

void Cache::trim() {
    bytes_since_trim_ = 0;
    // A second descriptor conflicts with this object's own locks too.
    const Fd probe = open_locks(root_);
    const auto remove_if_unused = [&](const fs::path& path) {
        if (!lock(probe, path.filename(), F_WRLCK, false)) return false;
        discard(path);
        return lock(probe, path.filename(), F_UNLCK, false);
    };
    for (const fs::path& folder : list_folder(root_ / "temporary")) remove_if_unused(folder);

    std::vector<std::tuple<fs::file_time_type, fs::path, std::uint64_t>> entries;
    std::uint64_t total = 0;
    for (const fs::path& entry : list_folder(root_ / "entries")) {
        std::error_code ignored;
        const std::uint64_t size = entry_size(entry).value_or(limit_bytes_);
        entries.emplace_back(fs::last_write_time(entry, ignored), entry, size);
        total += size;
    }
    std::sort(entries.begin(), entries.end());
    for (const auto& [time, entry, size] : entries)
        if (total > limit_bytes_ && remove_if_unused(entry)) total -= size;
}

Blob SpillFile::add(const Blob& content) {
    constexpr std::uint64_t block_bytes = 4096;
    const std::uint64_t size = content.size();
    const std::uint64_t room = (size / block_bytes + 1) * block_bytes;
    const std::uint64_t start = end_.fetch_add(room);
    const std::shared_ptr<const Fd> user(file_.get(), [file = file_, start, room](const Fd* /*same*/) {
        ::fallocate(file->get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, start, room);
    });
    const std::unique_ptr<Reader> reader = content.open();
    char buffer[1 << 16];
    std::uint64_t position = start;
    while (const std::size_t count = reader->read(buffer, sizeof buffer)) {
        // A short write sets no errno.
        errno = ENOSPC;
        if (::pwrite(file_->get(), buffer, count, position) != static_cast<ssize_t>(count))
            throw_system_error("write to the cache");
        position += count;
    }
    return Blob::from_range(user, start, size);
}

}  // namespace gavel
