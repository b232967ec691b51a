#pragma once

#include "perf/revision.hpp"

namespace gavel {

/// A program as one commit left it.
struct ProgramVersion {
    std::string commit;
    /// Null if it was not there, or cannot be read.
    ProgramPtr program;
    /// The commit's parents, the first one first.
    Strings parents{};
};

/// Follows one source through its repository, and through its renames.
class VersionFinder {
public:
    VersionFinder(const ProgramSource& source, const Context& context);

    const Repository& repository() const { return tree_.repository(); }

    /// The version at `from`, and then at each later commit up to `to` that changes it, along first parents.
    std::vector<ProgramVersion> between(const std::string& from, const std::string& to);

private:
    ProgramPtr load_at(const std::string& commit);

    ProgramSource source_;
    const Context& context_;
    RevisionTree tree_;
    /// The main file's text and the repository's files, at the commit that was read last.
    std::string text_;
    std::optional<std::set<fs::path>> later_files_;
};

}  // namespace gavel
