#pragma once

#include <optional>
#include <string>
#include "formats/icpc/package.hpp"

namespace gavel::icpc {

/// Gavel's name for one of the format's language codes, if it has that language.
std::optional<std::string> language_for_code(const std::string& code);

/// The programs in a folder, without the headers and notes that lie beside them.
std::vector<fs::path> programs_in(const fs::path& folder);

/// With the package's constants, and with the language where the format and gavel read an extension differently.
ProgramSource program_at(const fs::path& path, const Package& package);

bool asks_for_python2(const fs::path& program);

/// A validator or a scorer.
ProgramSource tool_at(const fs::path& path, Package& package);

void read_input_validators(Package& package);
void read_output_validators(Package& package);
/// Puts include/ and the constants in the problem's `solution_template`.
void read_included_files(Package& package);

}  // namespace gavel::icpc
