#pragma once

#include "base/value.hpp"
#include "model/problem.hpp"
#include "model/program.hpp"
#include "toolchain/language.hpp"
#include "toolchain/source_access.hpp"

namespace gavel {

/// Meson's list of the sources that it has built.
class Prebuilt {
public:
    Prebuilt() = default;
    explicit Prebuilt(const fs::path& list);

    /// The executable, while the source, its headers, the flags and the executable itself are those in the list.
    std::optional<std::string> find(const fs::path& source, const Strings& flags) const;

private:
    Value entries_;
};

/// Reads sources into Programs, and gathers the headers and modules that they need.
class ProgramLoader {
public:
    ProgramLoader(const Languages& languages, Prebuilt prebuilt)
        : languages_(languages), prebuilt_(std::move(prebuilt)) {}

    const Languages& languages() const { return languages_; }
    /// Null if the source is in no known language.
    const Language* language_of(const ProgramSource& source) const;
    /// For a problem's own tool.
    ProgramPtr load(const ProgramSource& source) const;
    /// For a submission. Throws SubmissionError for a fault of its own.
    ProgramPtr load(const ProgramSource& source, SourceAccess& access) const;
    /// Removes the files that are only modules of the others. It tells of any that could be run by itself.
    void drop_modules(std::vector<Submission>& solutions, Diagnostics& warnings) const;

private:
    const Languages& languages_;
    Prebuilt prebuilt_;
};

SourceAccess access_among(const std::vector<Submission>& solutions);

/// The same program with sanitizers, or as it is if its language has none.
ProgramPtr with_sanitizers(const ProgramPtr& program, const Language& language);

/// The program as a fork server, or null if it cannot be one. A `traced` one also counts the branches that each run
/// takes.
ProgramPtr with_fork_server(Program program, const Language& language, bool traced = false);

}  // namespace gavel
