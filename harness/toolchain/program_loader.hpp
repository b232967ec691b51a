#pragma once

#include "model/program.hpp"
#include "toolchain/headers.hpp"
#include "toolchain/language.hpp"
#include "toolchain/prebuilt.hpp"

namespace gavel {

/// Reads sources from disk into Programs.
class ProgramLoader {
public:
    ProgramLoader(const Languages& languages, Prebuilt prebuilt)
        : languages_(languages), prebuilt_(std::move(prebuilt)) {}

    const Languages& languages() const { return languages_; }
    /// Null if the source is in no known language.
    const Language* language_of(const ProgramSource& source) const;
    ProgramPtr load(const ProgramSource& source, const SubmissionPaths& submissions = {}) const;

private:
    const Languages& languages_;
    Prebuilt prebuilt_;
};

/// The same program with sanitizers, or as it is if its language has none.
ProgramPtr with_sanitizers(const ProgramPtr& program, const Language& language);

/// The program as a fork server, or null if its language has none.
ProgramPtr with_fork_server(Program program, const Language& language);

/// Adds a user's compile flags. The folder of a -I flag is searched for headers, which are then part of the program.
void add_flags(ProgramSource& source, const Strings& flags);

}  // namespace gavel
