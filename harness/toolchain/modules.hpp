#pragma once

#include <filesystem>
#include <vector>

#include "model/program.hpp"
#include "toolchain/source_access.hpp"

namespace gavel {

/// A further source file that a program needs.
struct ModuleFile {
    std::filesystem::path file;
    /// Where the build must see it. One from a search path is put beside the main file.
    std::filesystem::path place;
    /// The compiler must be told of it, and would not find it by itself.
    bool is_named_to_compiler = false;
};

/// The modules that these files of a program need, at any remove. `folder` holds its main file. One that is forbidden
/// is left out, so the compiler or the interpreter reports it as missing.
std::vector<ModuleFile> find_modules(const FileContents& files, const std::filesystem::path& folder,
                                     const ProgramSource& source, const Language& language, SourceAccess& access);

}  // namespace gavel
