// A cache entry is a folder that holds its content in files/, and beside that what is needed to tell if it is damaged.
#pragma once

#include <optional>

#include "base/files.hpp"

namespace gavel {

/// Describes `files`, which are about to become the entry's.
void write_manifest(const std::string& key, const fs::path& files, const fs::path& entry);

/// The space that the entry takes, as its manifest says.
std::optional<std::uint64_t> entry_size(const fs::path& entry);

/// Changes when any of the files is deleted, replaced or written to. It reads none of them.
std::string identity_of_files(const fs::path& folder);

/// Reads the files only if they may have changed since they were last found intact.
bool is_intact(const std::string& key, const fs::path& entry);

}  // namespace gavel
