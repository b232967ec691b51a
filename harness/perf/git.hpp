#pragma once

#include "base/error.hpp"
#include "base/text.hpp"

namespace gavel {

/// A commit, and where it stands in time.
struct GitState {
    /// Empty outside a repository, or without git.
    std::string commit;
    /// Whether a tracked file differs from that commit.
    bool dirty = false;
    /// When it was committed, as 2026-01-31T12:00:00Z, and how many commits lead up to it.
    std::string time{};
    std::int64_t depth = 0;
    std::string subject{};
};

/// Asks git questions that change nothing. It uses only commands that git 2.34 has.
class Repository {
public:
    /// Throws, with git's own words, unless the folder is in a work tree.
    static Repository around(const fs::path& folder);

    /// The canonical path of the work tree.
    const fs::path& top() const { return top_; }

    /// git's output. Throws with its error.
    std::string ask(const Strings& question, std::string_view input = {}) const;
    /// The same, trimmed, or nothing if git fails.
    std::optional<std::string> try_ask(const Strings& question) const;

    /// Its full hash.
    std::string commit_named(const std::string& revision) const;
    GitState state_of(const std::string& commit) const;
    /// The repository of a submodule, if it has that commit.
    std::optional<Repository> submodule(const std::string& path, const std::string& commit) const;

private:
    Repository(fs::path top, Strings options) : top_(std::move(top)), options_(std::move(options)) {}

    fs::path top_;
    /// They lead git to it.
    Strings options_;
};

GitState git_state(const fs::path& folder);

}  // namespace gavel
