#pragma once

#include "audit/audit.hpp"
#include "audit/mutations.hpp"
#include "judge/judgement.hpp"

namespace gavel {

/// An accepted solution with one line changed.
struct Mutant {
    Submission submission;
    const Judgement* original = nullptr;
    AuditFinding::ChangedLine change{};
};

/// Runs mutants of the accepted solutions on the problem's tests, a few at a time.
class MutantTester {
public:
    /// The judgements must outlive it.
    MutantTester(const PreparedProblem& problem, const std::vector<Judgement>& accepted, std::uint64_t seed,
                 const Context& context);

    bool has_more() const;
    /// Returns those that pass every test.
    std::vector<Mutant> test_some(MutantCounts& counts);

private:
    /// A solution, and what is left to try of it.
    struct Source {
        const Judgement* original;
        std::vector<Mutation> mutations;
        std::size_t next = 0;
        /// On its mutants so far. The one with the least goes next, so that quick solutions have more of them.
        Duration spent{};
    };

    /// With its smallest tests first, since those kill most mutants soonest.
    PreparedProblem problem_;
    const Context& context_;
    std::vector<Source> sources_;
};

}  // namespace gavel
