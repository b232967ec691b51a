#pragma once

#include <filesystem>
#include <string>

#include "base/error.hpp"
#include "store/cache.hpp"

namespace gavel {

/// Whether the path is named like a .zip or .kpp file, and is not a folder.
bool is_archive(const std::filesystem::path& path);

/// Unpacks into a folder that is named after the archive's stem and lasts as long as the cache object. A single top
/// folder is looked through. Throws if the archive is damaged, encrypted, past the limits, or leads out of itself.
std::filesystem::path unpack_archive(const std::filesystem::path& path, Cache& cache);

/// Rewrites messages about unpacked files, so that they name the archive and not the cache.
struct ArchiveNames {
    std::filesystem::path archive;
    std::filesystem::path unpacked;

    std::string restore(const std::string& text) const;
    Diagnostics restore(Diagnostics diagnostics) const;
};

}  // namespace gavel
