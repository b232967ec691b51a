#pragma once

#include <cstdlib>
#include <vector>

#include "base/fd.hpp"
#include "base/location.hpp"

namespace gavel {

std::string read_file(const fs::path& path);

/// Reads a source or settings file as UTF-8 with LF. Refuses one over `limit` bytes.
std::string read_text_file(const fs::path& path, std::size_t limit = 16 << 20);

/// Others see the old content or the new, never a part. Makes missing folders. A file that is replaced keeps its mode
/// and, where that is allowed, its owner.
void write_file_atomically(const fs::path& path, Reader& content);
void write_file_atomically(const fs::path& path, std::string_view content);

/// Throws if that would fail for a reason that can be seen now. Changes nothing.
void require_writable(const fs::path& path);
/// For a file in a folder that nobody else reads yet. Makes missing folders.
void write_private_file(const fs::path& path, Reader& content, int mode = 0644);

void make_folders(const fs::path& path);

/// Neither throws: a path that cannot be examined is neither.
bool is_file(const fs::path& path);
bool is_folder(const fs::path& path);

/// Hidden files, editors' backups, and what archivers and desktops leave behind.
bool is_litter(std::string_view name);

/// A folder's entries without litter, in natural order. Empty if there is no such folder.
std::vector<fs::path> list_folder(const fs::path& folder);

/// Every file below a folder without litter, in natural order. Follows links, but never in a circle, and throws if
/// they lead to the same folders very many times.
std::vector<fs::path> list_files_below(const fs::path& folder);

/// Absolute and normal, with no final slash. Links are kept.
fs::path full_path(const fs::path& path);

/// Whether `path` is `folder` or below it. Both must be full paths.
bool is_within(const fs::path& path, const fs::path& folder);

/// Whether a name from outside stays below whatever folder it is joined to.
bool is_safe_relative_path(std::string_view name);

/// Empty if it is not set.
inline std::string environment_variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

}  // namespace gavel
