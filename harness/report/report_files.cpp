#include "report/renderers.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "formats/test_folder.hpp"
#include "toolchain/language.hpp"

namespace gavel {
namespace {

bool has_input_beside(const fs::path& path, const TestFileName& answer) {
    for (const fs::path& other : list_folder(path.parent_path()))
        if (const auto name = read_test_file_name(other.filename().native());
            name && name->role == TestRole::input && name->key == answer.key)
            return true;
    return false;
}

}  // namespace

bool has_findings(const Report& report) {
    if (exit_status(report) < 2) return true;
    for (const ProblemResult& problem : report.problems) {
        for (const SolutionResult& solution : problem.solutions) {
            const auto was_judged = [](Verdict verdict) {
                return verdict != Verdict::JE && verdict != Verdict::SKIPPED && verdict != Verdict::UNCHECKED;
            };
            if (was_judged(solution.verdict) ||
                std::ranges::any_of(solution.tests, [&](const TestResult& test) { return was_judged(test.verdict); }))
                return true;
        }
    }
    if (report.bench && !report.bench->measurements.empty()) return true;
    if (report.audit && (report.audit->problems > 0 || !report.audit->findings.empty())) return true;
    if (report.stress && (report.stress->iterations > 0 || !report.stress->failures.empty())) return true;
    return report.bench && !report.bench->growth.empty();
}

void refuse_to_overwrite_work(const std::string& option, const fs::path& path) {
    const std::string extension = ascii_lower(path.extension().native());
    const bool is_of_a_package = path.filename() == "problem.xml" || path.filename() == "hash.json";
    if (!is_file(path) || (contains(split_words(".json .xml .html .csv"), extension) && !is_of_a_package)) return;
    const auto test_file = read_test_file_name(path.filename().native());
    // A script may well keep its report as result.out, with no input beside it.
    const bool is_test =
        test_file && test_file->certain && (test_file->role == TestRole::input || has_input_beside(path, *test_file));
    if (is_test || is_of_a_package ||
        contains(split_words(".in .ans .h .hpp .jsonl .yaml .toml .db .zip .kpp"), extension) ||
        Languages::built_in().for_file(path))
        throw RequestError("refusing to replace this file with a report",
                           "give " + option + " a file of its own, such as report." + option.substr(2), path);
}

}  // namespace gavel
