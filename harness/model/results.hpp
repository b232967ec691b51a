#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/job.hpp"
#include "model/verdict.hpp"

namespace gavel {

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
};

struct SolutionResult {
    /// As seen from the current folder.
    std::string path;
    std::string language;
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
    /// A shell command that runs just the first failure again.
    std::string rerun_command{};
};

struct ProblemResult {
    std::string name;
    Limits limits{};
    Strings test_names{};
    std::vector<SolutionResult> solutions{};
};

}  // namespace gavel
