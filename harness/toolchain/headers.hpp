#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "model/program.hpp"
#include "toolchain/source_access.hpp"

namespace gavel {

/// Adds the local headers that the files include, at any remove, and the sources that implement them. One that is
/// forbidden is left out, so the compiler reports it as missing. Returns those sources.
std::vector<std::filesystem::path> add_local_headers(FileContents& files, const ProgramSource& source,
                                                     const Language& language, SourceAccess& access);

/// Whether the first thing that the preprocessor sees is `#include <header>`, comments and system headers aside.
bool starts_by_including(std::string_view text, std::string_view header);

}  // namespace gavel
