#pragma once

#include "model/program.hpp"
#include "toolchain/language.hpp"
#include "toolchain/source_outline.hpp"

namespace gavel {

/// Content by full path.
using FileContents = std::map<fs::path, std::string>;

/// Whether the file is named like a C or C++ header.
bool is_header(const fs::path& file);

/// Reads a source file as the program's build will see it.
std::string read_source(const fs::path& file, const ProgramSource& source);

/// Decides which files a program may take as its headers and modules. They are gathered outside the sandbox, so this
/// is all that keeps a submission from the jury's code and from the other submissions.
class SourceAccess {
public:
    /// For a problem's own tools, which are judged beside no submission.
    SourceAccess() = default;
    /// Takes the full path of every submission in a run.
    explicit SourceAccess(std::set<fs::path> submissions) : submissions_(std::move(submissions)) {}

    bool may_include(const fs::path& file, const ProgramSource& source, const Language& language);
    /// For a source file of the program's language.
    bool may_import(const fs::path& file, const ProgramSource& source, const Language& language);

    const SourceOutline& outline(const fs::path& file, const Language& language);

private:
    bool is_in_reach(const fs::path& file, const ProgramSource& source, const Language& language);
    bool is_in_anothers_folder(const fs::path& file, const fs::path& own, const fs::path& boundary,
                               const Language& language);
    bool is_entry_point(const fs::path& file, const Language& language);
    /// Whether the submissions directly in the folder are several programs, and not the files of one.
    bool holds_several_programs(const fs::path& folder, const ProgramSource& source, const Language& language);
    /// Whether a program may take this file, though it could be run by itself.
    bool may_import_program(const fs::path& file, const ProgramSource& source, const Language& language);

    std::set<fs::path> submissions_;
    std::map<fs::path, SourceOutline> outlines_;
};

/// Adds the local headers that the files include, at any remove, and the sources that implement them. One that is
/// forbidden is left out, so the compiler reports it as missing. Returns those sources.
std::vector<fs::path> add_local_headers(FileContents& files, const ProgramSource& source, const Language& language,
                                        SourceAccess& access);

struct Include {
    std::string name;
    bool quoted;
};

/// Nothing unless the line is an #include of a plain name.
std::optional<Include> parse_include(std::string_view line);

/// The file of the program that an #include in `from` names. Null for a system header.
const SourceFile* find_included(const Program& program, const SourceFile& from, const Include& include);

/// Where a program's first #include of a system header is.
enum class FirstInclude { other, in_source, in_local_header };

/// `other` unless it is `header`, with no macro or pragma ahead of it but the guards of local headers.
FirstInclude first_include_of(const Program& program, std::string_view header);

/// A further source file that a program needs.
struct ModuleFile {
    fs::path file;
    /// Where the build must see it. One from a search path is put beside the main file.
    fs::path place;
    /// The compiler must be told of it, and would not find it by itself.
    bool is_named_to_compiler = false;
};

/// The modules that these files of a program need, at any remove. `folder` holds its main file. One that is forbidden
/// is left out, so the compiler or the interpreter reports it as missing.
std::vector<ModuleFile> find_modules(const FileContents& files, const fs::path& folder, const ProgramSource& source,
                                     const Language& language, SourceAccess& access);

}  // namespace gavel
