#pragma once

#include "model/prepared_problem.hpp"
#include "perf/revision.hpp"

namespace gavel {

/// Gives sources as they were at one revision of whichever repository holds them.
class GitBaselines {
public:
    GitBaselines(std::string revision, const ProgramLoader& loader, Cache& cache, Diagnostics& warnings)
        : revision_(std::move(revision)), loader_(loader), cache_(cache), warnings_(warnings) {}

    /// Null if it did not exist then, under any name.
    ProgramPtr find(ProgramSource source, const Program& current);
    /// Much quicker than finding it. False only means that it has to be found.
    bool is_surely_unchanged(const ProgramSource& source, const Program& current);
    /// Whether a file that is no part of a program is as it was.
    bool is_unchanged(const fs::path& file);
    /// Where that file can be read as it was. Empty if it did not exist.
    fs::path earlier_copy(const fs::path& file);
    /// Whether it has a file that git neither tracks nor ignores, and so one that is yet to be added.
    bool has_new_files(const ProgramSource& source, const Program& current);

private:
    struct Checkout {
        RevisionTree tree;
        /// The files of that time that the work tree lacks.
        std::vector<fs::path> gone{};
    };

    Checkout& checkout_of(const fs::path& file);

    std::string revision_;
    const ProgramLoader& loader_;
    Cache& cache_;
    Diagnostics& warnings_;
    /// By the top of the work tree.
    std::map<fs::path, Checkout> checkouts_;
};

/// As results name it.
BuiltProgram baseline_of(const std::string& name, const fs::path& path, const ProgramPtr& program);

}  // namespace gavel
