#pragma once

#include <cstdint>

namespace gavel {

/// Empties a folder however deep it is and whatever its permissions. Nothing may be writing to it. `secret` gets the
/// helper's calls through its own filter.
bool empty_folder(int folder, std::uint64_t secret = 0);

/// Lets the owner execute every regular file below a folder. Follows no link.
void make_files_executable(int folder, std::uint64_t secret);

/// The space that a folder's content takes, or more than `limit` if it has too many entries or is too deep to tell.
std::uint64_t folder_usage(int folder, std::uint64_t limit);

}  // namespace gavel
