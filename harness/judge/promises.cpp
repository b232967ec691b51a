#include "judge/promises.hpp"

#include <algorithm>

namespace gavel {

void summarise(SolutionResult& result) {
    if (result.verdict == Verdict::CE || result.verdict == Verdict::JE) return;
    const auto& tests = result.tests;
    const auto failed =
        std::find_if(tests.begin(), tests.end(), [](const TestResult& test) { return is_failure(test.verdict); });
    if (failed != tests.end()) {
        result.first_failure = failed - tests.begin();
        result.verdict = failed->verdict;
        result.message = failed->message;
        return;
    }
    const bool unchecked = std::any_of(tests.begin(), tests.end(),
                                       [](const TestResult& test) { return test.verdict == Verdict::UNCHECKED; });
    result.verdict = unchecked ? Verdict::UNCHECKED : Verdict::AC;
}

bool keeps_promise(const Promise& promise, const SolutionResult& result) {
    if (result.verdict == Verdict::CE || result.verdict == Verdict::JE) return false;
    return promise.overall.empty() ||
           promise.overall.contains(result.verdict == Verdict::UNCHECKED ? Verdict::AC : result.verdict);
}

}  // namespace gavel
