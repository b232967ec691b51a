#pragma once

#include <cstdint>

namespace gavel {

/// Empties a folder however deep it is and whatever its permissions. Nothing may be writing to it.
bool empty_folder(int folder);

/// The space that a folder's content takes, or more than `limit` if it has too many entries or is too deep to tell.
std::uint64_t folder_usage(int folder, std::uint64_t limit);

}  // namespace gavel
