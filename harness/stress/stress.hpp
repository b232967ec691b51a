#pragma once

#include <filesystem>

#include "base/progress.hpp"
#include "model/prepared_problem.hpp"
#include "stress/result.hpp"
#include "stress/search.hpp"

namespace gavel {

struct StressOptions {
    std::uint64_t seed = 0;
    SearchBudget budget{std::nullopt, std::chrono::seconds(30)};

    bool sanitize = false;
    /// Where failing inputs are saved.
    std::filesystem::path out = ".gavel/failures";
};

/// Looks for the smallest input on which each submission fails. Inputs come from the problem's spec and its generators.
/// Fills `result` in as it goes; a fault of the generator or the reference is thrown, with its input saved.
void stress_submissions(const PreparedProblem& problem, const std::vector<Submission>& submissions,
                        const StressOptions& options, const Context& context, StressResult& result);

/// Writes NAME.in and NAME.ans, named after the solution and the input, and returns their paths.
std::pair<std::string, std::string> save_case(const std::filesystem::path& folder, const std::string& solution_path,
                                              const std::string& input, const std::optional<Blob>& answer);

}  // namespace gavel
