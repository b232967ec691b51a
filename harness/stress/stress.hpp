#pragma once

#include <filesystem>

#include "base/progress.hpp"
#include "model/problem.hpp"
#include "stress/result.hpp"
#include "stress/search.hpp"

namespace gavel {

struct StressOptions {
    std::uint64_t seed = 0;
    SearchBudget budget{};
    LineEnds line_ends = LineEnds::lf;
    bool sanitize = false;
    /// Where failing inputs are saved.
    std::filesystem::path out;
};

/// Looks for the smallest input on which each of the problem's solutions fails. Inputs come from its spec and from the
/// generators of its tests. Fills `result` and `diagnostics` in as it goes; a fault of the generator or the reference
/// is thrown, with its input saved.
void stress_problem(Problem& problem, const StressOptions& options, const ProgramLoader& loader, Executor& executor,
                    Progress& progress, StressResult& result, Diagnostics& diagnostics);

/// Writes NAME.in and NAME.ans, named after the solution and the input, and returns their paths.
std::pair<std::string, std::string> save_case(const std::filesystem::path& folder, const std::string& solution_path,
                                              const std::string& input, const std::optional<Blob>& answer);

}  // namespace gavel
