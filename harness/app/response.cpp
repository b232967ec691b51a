#include "app/response.hpp"

#include <algorithm>

#include "cluster/server_options.hpp"

namespace gavel {

bool has_failure(const ProblemResults& problems) {
    return std::ranges::any_of(problems, [](const ProblemResult& problem) {
        return !std::ranges::all_of(problem.solutions, &SolutionResult::as_expected);
    });
}

bool has_failure(const FileComparison& comparison) {
    return comparison.verdict != Verdict::AC;
}

bool has_failure(const InputChecks& checks) {
    return std::ranges::any_of(checks, [](const InputCheck& check) { return check.rejection.has_value(); });
}

bool has_failure(const StressResult& stress) {
    return !stress.failures.empty();
}

bool has_failure(const BenchResult& bench) {
    const auto stopped = [](const Growth& growth) { return growth.stop.has_value(); };
    return has_failure(bench.problems) || std::ranges::any_of(bench.comparisons, &TimingComparison::has_regressed) ||
           std::ranges::any_of(bench.growth, stopped);
}

int exit_status(const Messages& messages, bool found_failure) {
    if (messages.interrupted) return interrupted_status;
    if (std::ranges::count(messages.diagnostics, Severity::error, &Diagnostic::severity) > 0) return 2;
    return found_failure ? 1 : 0;
}

void record_errors(Messages& messages, const std::function<void()>& work) {
    try {
        work();
    } catch (const Cancelled&) {
        messages.interrupted = true;
    } catch (const Error& error) {
        for (Diagnostic fault : error.faults()) {
            // A mistyped command line may be quoted back, URL and all.
            fault.message = without_credentials(std::move(fault.message));
            if (contains(fault.file.path(), "://"))
                fault.file = Location::labelled(without_credentials(fault.file.path()));
            messages.diagnostics.push_back(std::move(fault));
        }
    } catch (const std::exception& error) {
        messages.diagnostics.push_back({.message = error.what(), .blame = Blame::machine});
    }
}

void add_messages(const Messages& more, Messages& messages) {
    if (messages.isolation == "none") messages.isolation = more.isolation;
    append(messages.remarks, more.remarks);
    append(messages.diagnostics, more.diagnostics);
    messages.interrupted |= more.interrupted;
}

}  // namespace gavel
