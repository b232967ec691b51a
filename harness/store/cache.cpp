#include "store/cache.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>

#include "base/digest.hpp"
#include "base/environment.hpp"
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

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    if (!path_.empty()) fs::remove_all(path_, ignored);
}

Cache::Cache(const fs::path& root, std::uint64_t limit_bytes) : root_(full_path(root)), limit_bytes_(limit_bytes) {
    std::error_code error;
    for (const char* part : {"entries", "temporary"})
        if (!error && fs::create_directories(root_ / part, error)) ::chmod((root_ / part).c_str(), 0700);
    if (!error) locks_ = open_locks(root_);
    if (!error && !locks_) error.assign(errno, std::generic_category());
    if (error)
        throw Error("cannot use the cache: " + error.message(), "set GAVEL_CACHE to a folder that you can write to",
                    root_);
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
    throw Error("there is no place for the cache", "set GAVEL_CACHE or HOME");
}

std::uint64_t Cache::default_limit() {
    const std::string text = environment_variable("GAVEL_CACHE_LIMIT");
    if (text.empty()) return 2 * gib;
    const auto limit = parse_bytes(text);
    if (!limit) throw Error("GAVEL_CACHE_LIMIT: " + limit.error().message, limit.error().help);
    return *limit;
}

std::optional<fs::path> Cache::find(const std::string& key) {
    const fs::path entry = root_ / "entries" / key;
    lock(locks_, key, F_RDLCK, true);
    std::error_code ignored;
    if (!fs::exists(entry, ignored)) return std::nullopt;
    if (!is_intact(key, entry)) {
        discard(entry);
        return std::nullopt;
    }
    ::utimensat(AT_FDCWD, entry.c_str(), nullptr, 0);
    return entry / "files";
}

TemporaryFolder Cache::make_temporary_folder() {
    const std::string name = random_name();
    lock(locks_, name, F_RDLCK, true);
    make_folders(root_ / "temporary" / name);
    changed_ = true;
    return TemporaryFolder(root_ / "temporary" / name);
}

fs::path Cache::new_work_path() {
    const std::lock_guard guard(mutex_);
    if (!work_) work_.emplace(make_temporary_folder());
    return work_->path() / random_name();
}

fs::path Cache::make_work_folder() {
    fs::path folder = new_work_path();
    make_folders(folder);
    return folder;
}

Blob Cache::spill(Reader& content) {
    Blob blob = Blob::from_temporary_file(new_work_path());
    copy_all(content, create_file(blob.path()).get());
    return blob;
}

fs::path Cache::add(const std::string& key, TemporaryFolder content) {
    const TemporaryFolder staged = make_temporary_folder();
    const fs::path entry = root_ / "entries" / key;
    write_manifest(key, content.path(), staged.path());
    lock(locks_, key, F_RDLCK, true);
    if (::rename(content.path().c_str(), (staged.path() / "files").c_str()) != 0 ||
        (::rename(staged.path().c_str(), entry.c_str()) != 0 && !find(key)))
        throw_system_error("add to the cache", entry);
    return entry / "files";
}

bool Cache::claim(const std::string& key) {
    return lock(locks_, "claim " + key, F_WRLCK, false);
}

void Cache::discard(const fs::path& entry) {
    const TemporaryFolder bin = make_temporary_folder();
    ::rename(entry.c_str(), (bin.path() / "entry").c_str());
}

void Cache::trim() {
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

}  // namespace gavel
