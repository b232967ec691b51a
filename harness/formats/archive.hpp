#pragma once

#include <list>

#include <functional>
#include "base/error.hpp"
#include "base/units.hpp"
#include "store/cache.hpp"

namespace gavel {

constexpr std::uint64_t max_unpacked_bytes = 4 * gib;

/// Whether the path is named like a .zip or .kpp file, and is not a folder.
bool is_archive(const fs::path& path);

/// Unpacks the archives of one request into the cache, and removes their files when it ends.
class Archives {
public:
    /// Names that an archive does not mark as UTF-8 are read in `name_encoding`, or as libzip does if that is empty.
    Archives(Cache& cache, std::string name_encoding) : cache_(cache), name_encoding_(std::move(name_encoding)) {}

    /// Returns a folder that is named after the archive's stem. A single top folder is looked through. Throws if the
    /// archive is damaged, encrypted, past the limits, or leads out of itself.
    fs::path unpack(const fs::path& archive);
    /// The same for a class's or a student's work. The top folder stays, links are left out, and files keep their
    /// dates. What it unpacks is taken from `room`.
    fs::path unpack_work(const fs::path& archive, std::uint64_t& room);
    const std::vector<fs::path>& unpacked() const { return unpacked_; }

private:
    fs::path unpack_with(const fs::path& archive, const std::function<void(const fs::path& root)>& unpack_into);

    Cache& cache_;
    std::string name_encoding_;
    std::vector<fs::path> unpacked_;
    std::list<TemporaryFolder> folders_;
    std::list<ArchiveMount> mounts_;
};

}  // namespace gavel
