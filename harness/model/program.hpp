#pragma once

#include "base/blob.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace gavel {

/// What compiling may use, where that is more than gavel would give.
struct BuildLimits {
    Duration time{};
    std::uint64_t memory_bytes = 0;
};

/// Where a problem or the command line says that a program is.
struct ProgramSource {
    /// A file, or a folder whose sources build together.
    fs::path path;
    /// Empty if the extension decides.
    std::string language{};
    Strings flags{};
    std::vector<fs::path> include_folders{};
    /// Those among them whose headers draw no warnings.
    std::vector<fs::path> system_include_folders{};
    /// Headers that are read ahead of the source.
    std::vector<fs::path> forced_includes{};
    /// Files that are read as if they were at these full paths, in place of whatever is there.
    std::map<fs::path, Blob> provided{};
    /// By language, files that are built with the program and win a clash of names. The key "" is for other languages.
    std::map<std::string, std::vector<NamedBlob>> companions{};
    /// The file or class to start, if the format names one.
    std::string entry{};
    /// Each replaces {{name}} in the sources.
    std::map<std::string, std::string> constants{};
    /// What its includes may not reach out of: the folder of submissions that it was found in, if it was.
    fs::path boundary = "/";
    /// Whether `build` and `run` scripts in the folder count.
    bool scripts_allowed = false;
    /// Files and folders that it may take nothing from.
    std::vector<fs::path> forbidden_paths{};
    /// Any other language is CE. Empty if all are allowed.
    Strings allowed_languages{};
    /// Larger files of its own are CE. Zero for no limit.
    std::uint64_t max_bytes = 0;
    BuildLimits build_limits{};
    /// If there are any, they are the program, the main file first, and `path` is not looked at.
    std::vector<NamedBlob> files{};
    /// If a companion has this name, it is started, and imports the source as `module_name`.
    std::string grader_script{};
    std::string module_name{};
};

struct SourceFile {
    /// Its path in the build.
    std::string name;
    Blob content;
    /// Where the user has it. Two programs that differ only in this share a build.
    Location origin{};
};

/// Everything that a build needs, with no tie to the place that it came from.
struct Program {
    std::string language;
    /// The main source comes first.
    std::vector<SourceFile> files;
    /// The names of the files that go to the compiler.
    Strings sources;
    /// The file or class to start.
    std::string entry;
    Strings flags{};
    /// In place of the language's own flags.
    std::optional<Strings> base_flags{};
    bool sanitize = false;
    /// An executable that was built from exactly this, to use in place of compiling.
    std::string prebuilt{};
    BuildLimits build_limits{};
    /// It stays alive and forks for each run. Its times are rough, and its failures must be confirmed without it.
    bool is_fork_server = false;
    /// Covers all of the above but the origins.
    std::string digest{};
    /// It names its standard output as a file.
    bool reopens_output = false;
};

using ProgramPtr = std::shared_ptr<const Program>;

/// Computes the digest and what follows it.
ProgramPtr finish_program(Program program);

/// Puts the user's paths in place of the build's in a compiler's or a runtime's message.
std::string with_user_paths(std::string_view text, const Program& program);

}  // namespace gavel
