#pragma once

#include "model/program.hpp"

namespace gavel {

struct GitState {
    /// Empty outside a repository, or without git.
    std::string commit;
    /// Whether a tracked file differs from that commit.
    bool dirty = false;
};

GitState git_state(const fs::path& folder);

/// The source as it was at a revision, with the headers of that time, copied out of its repository into the empty
/// folder `copy` without touching the work tree or the index. Nothing if it did not exist then.
std::optional<ProgramSource> source_at_revision(const ProgramSource& source, const std::string& revision,
                                                const fs::path& copy);

}  // namespace gavel
