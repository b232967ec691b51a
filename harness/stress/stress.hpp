#pragma once

#include "infer/infer.hpp"
#include "model/prepared_problem.hpp"
#include "model/results.hpp"
#include "stress/search.hpp"

namespace gavel {

struct StressFailure {
    std::string path;
    /// Its verdict, message and evidence, from a fresh process.
    TestResult result;
    std::string input;
    std::optional<Blob> answer{};
    /// The size of the input that first failed.
    std::size_t found_bytes = 0;
    std::string input_file{};
    std::string answer_file{};
    std::string rerun_command{};
    /// The plain build passes, and only the one with sanitizers fails.
    bool needs_sanitizers = false;
    /// It does not fail every time.
    bool is_flaky = false;
};

struct StressResult : SearchCounts {
    Strings solutions{};
    bool has_reference = false;
    /// A checker program or an interactor.
    bool has_referee = false;
    std::uint64_t seed = 0;
    bool sought_slowest = false;
    /// If the spec was inferred, the one that was used last.
    std::optional<InferredSpec> spec{};
    double seconds = 0;
    bool exhausted = false;
    std::vector<StressFailure> failures{};
    /// False if a fault or an interruption ended the search.
    bool is_complete = false;
};

struct StressOptions {
    std::uint64_t seed = 0;
    SearchBudget budget{std::nullopt, std::chrono::seconds(30)};

    bool sanitize = false;
    /// Looks for the input that costs the solutions most, and does without the reference.
    bool slowest = false;
    /// If set, the problem's spec is this one. Its narrower ones are searched first.
    std::optional<InferredSpec> inferred{};
    /// Legal inputs to try first, and to vary.
    Strings examples{};
    /// If not, the reference only shows that it can answer an input.
    bool compares_outputs = true;
    /// Whether a share of the tries use builds with sanitizers or tracing.
    bool uses_instruments = true;
    Duration shrinking_time = usual_shrinking_time;
    /// Where failing inputs are saved.
    fs::path out = ".gavel/failures";
};

/// Looks for the smallest input on which each submission fails. Inputs come from the problem's spec and its generators.
/// Fills `result` in as it goes; a fault of the generator or the reference is thrown, with its input saved.
void stress_submissions(const PreparedProblem& problem, const std::vector<Submission>& submissions,
                        const StressOptions& options, const Context& context, StressResult& result);

/// The input that costs a submission most, or the first that it fails on. Nothing if it does not compile.
std::optional<SlowestTry> find_slowest_input(const PreparedProblem& problem, const Submission& submission,
                                             const Context& context);

/// Writes NAME.in and NAME.ans, named after the solution and the input, and returns their paths.
std::pair<std::string, std::string> save_case(const fs::path& folder, const std::string& solution_path,
                                              const std::string& input, const std::optional<Blob>& answer);

}  // namespace gavel
