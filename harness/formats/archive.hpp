#pragma once

#include <list>

#include "base/error.hpp"
#include "store/cache.hpp"

namespace gavel {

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
    const std::vector<fs::path>& unpacked() const { return unpacked_; }

private:
    Cache& cache_;
    std::string name_encoding_;
    std::vector<fs::path> unpacked_;
    std::list<TemporaryFolder> folders_;
    std::list<ArchiveMount> mounts_;
};

}  // namespace gavel
