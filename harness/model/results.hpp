#pragma once

#include "model/job.hpp"
#include "model/verdict.hpp"

namespace gavel {

/// The first case that fails, of a test that has several.
struct FailingCase {
    /// From 1.
    std::size_t number = 0;
    std::size_t total = 0;
    /// As an input of its own.
    std::string input{};
    /// If not, it fails only after the cases before it.
    bool fails_alone = false;
    /// These two are from its run alone.
    std::string message{};
    std::shared_ptr<const Evidence> evidence{};
};

struct TestResult {
    Verdict verdict = Verdict::SKIPPED;
    Duration cpu{};
    Duration wall{};
    std::uint64_t memory_bytes = 0;
    /// One line, which may quote a program's bytes.
    std::string message{};
    /// Near enough to the time limit that another run might land on the other side.
    bool close = false;
    /// Always there for the first test that ran and failed; for later ones, only up to a number.
    std::shared_ptr<const Evidence> evidence{};
    std::string worker{};
    std::optional<double> score{};
    /// It is accepted, but with only a part of its value.
    bool is_partial = false;
    bool tolerated_an_integer = false;
    std::shared_ptr<const FailingCase> failing_case{};
};

struct GroupResult {
    Verdict verdict = Verdict::SKIPPED;
    double score = 0;
    bool has_partial_test = false;
};

struct SolutionResult {
    /// The submission's id.
    std::string path;
    std::string language;
    /// SKIPPED if the run ended before it was judged in full.
    Verdict verdict = Verdict::SKIPPED;
    /// The name of its promise.
    std::string expected = "accepted";
    bool as_expected = false;
    std::optional<double> score{};
    /// An index into `tests`.
    std::optional<std::size_t> first_failure{};
    /// The compiler's output on CE, else any diagnosis. It may have several lines, and quote a program's bytes.
    std::string message{};
    /// The problem's, with its language's allowance.
    Limits limits{};
    /// One for each of the problem's tests.
    std::vector<TestResult> tests{};
    /// One for each of the problem's groups, if it is scored and the solution ran.
    std::vector<GroupResult> groups{};
    /// For a solution that is wrong on purpose, the tests that it is known to fail, and whether it ran on all.
    std::vector<std::size_t> caught_by{};
    bool caught_by_is_complete = false;
    /// A shell command that runs just the first failure again.
    std::string rerun_command{};
    Location source{};
    /// The compiler's, if it compiled.
    std::string warnings{};
};

struct GroupSummary {
    std::string name;
    std::optional<double> best;
    /// Its own, by index.
    std::vector<std::size_t> tests{};
    /// The groups that it needs, by index.
    std::vector<std::size_t> prerequisites{};
};

/// How well the time limit separates the solutions that must meet it from those that must not.
struct TimeMargin {
    Duration slowest_accepted{};
    std::string accepted_path{};
    Duration fastest_too_slow{};
    /// Empty if there is none.
    std::string too_slow_path{};
    /// It was stopped, or some of its tests were skipped.
    bool is_lower_bound = false;
};

struct ProblemResult {
    std::string name;
    Limits limits{};
    Strings test_names{};
    std::vector<SolutionResult> solutions{};
    /// The start of each test's input, if a report wants them.
    std::vector<Excerpt> test_inputs{};
    /// The first is the whole problem.
    std::vector<GroupSummary> groups{};
    bool time_limit_is_inferred = false;
    std::optional<TimeMargin> time_margin{};
    Location folder{};
    /// An answer is then only one of those that are right.
    bool has_checker = false;
};

}  // namespace gavel
