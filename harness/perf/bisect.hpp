#pragma once

#include "perf/bench.hpp"
#include "perf/versions.hpp"

namespace gavel {

struct BisectResult {
    /// The culprit last, after any before it that could not be judged. Empty if the bad commit is no worse.
    std::vector<GitState> commits{};
    /// "slower", or a verdict.
    std::string reason{};
    /// The culprit's cost over that at the good commit, or the bad commit's if there is none.
    std::optional<double> ratio{};
    /// How many commits change the program.
    std::size_t versions = 0;
    /// It was not decided, for a reason that is among the diagnostics.
    bool is_undecided = true;
    /// The culprit's failure, or its comparison with the version before it.
    BenchResult evidence{};
};

struct BisectOptions {
    std::string good;
    std::string bad = "HEAD";
    TimingOptions timing{};
    bool profiles = false;
};

/// Finds the first commit at which the source fails a test or is slower. Throws if it cannot tell.
void bisect_source(const ProgramSource& source, const PreparedProblem& problem, const BisectOptions& options,
                   const Context& context, BisectResult& result);

}  // namespace gavel
