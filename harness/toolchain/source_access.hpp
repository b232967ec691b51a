#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "base/error.hpp"
#include "model/program.hpp"
#include "toolchain/language.hpp"
#include "toolchain/source_outline.hpp"

namespace gavel {

/// Content by full path.
using FileContents = std::map<std::filesystem::path, std::string>;

/// Whether the file is named like a C or C++ header.
bool is_header(const std::filesystem::path& file);

/// Reads a source file as the program's build will see it.
std::string read_source(const std::filesystem::path& file, const ProgramSource& source);

/// Decides which files a program may take as its headers and modules. They are gathered outside the sandbox, so this
/// is all that keeps a submission from the jury's code and from the other submissions.
class SourceAccess {
public:
    /// For a problem's own tools, which are judged beside no submission.
    SourceAccess() = default;
    /// Takes the full path of every submission in a run.
    explicit SourceAccess(std::set<std::filesystem::path> submissions) : submissions_(std::move(submissions)) {}

    bool may_include(const std::filesystem::path& file, const ProgramSource& source, const Language& language);
    /// For a source file of the program's language.
    bool may_import(const std::filesystem::path& file, const ProgramSource& source, const Language& language);

    const SourceOutline& outline(const std::filesystem::path& file, const Language& language);

private:
    bool is_in_reach(const std::filesystem::path& file, const ProgramSource& source, const Language& language);
    bool is_in_anothers_folder(const std::filesystem::path& file, const std::filesystem::path& own,
                               const std::filesystem::path& boundary, const Language& language);
    bool is_entry_point(const std::filesystem::path& file, const Language& language);
    /// Whether the submissions directly in the folder are several programs, and not the files of one.
    bool holds_several_programs(const std::filesystem::path& folder, const ProgramSource& source,
                                const Language& language);
    /// Whether a program may take this file, though it could be run by itself.
    bool may_import_program(const std::filesystem::path& file, const ProgramSource& source, const Language& language);

    std::set<std::filesystem::path> submissions_;
    std::map<std::filesystem::path, SourceOutline> outlines_;
};

}  // namespace gavel
