#include <fmt/core.h>

#include <algorithm>

#include "report/paint.hpp"
#include "report/renderers.hpp"

namespace gavel {
namespace {

struct Tally {
    std::size_t solutions = 0, good = 0, bad = 0, judge_errors = 0, unfinished = 0;
    std::size_t runs = 0, passed = 0, failed = 0, unchecked = 0, skipped = 0;
    bool compiled = true;

    void add(const SolutionResult& solution) {
        const std::size_t errors = count_tests(solution, Verdict::JE);
        const std::size_t accepted = count_tests(solution, Verdict::AC);
        const std::size_t rejected = std::ranges::count_if(solution.tests, [](const TestResult& test) {
            return is_failure(test.verdict) && test.verdict != Verdict::JE;
        });
        ++solutions;
        if (errors || solution.verdict == Verdict::JE)
            ++judge_errors;
        else if (solution.verdict == Verdict::SKIPPED)
            ++unfinished;
        else if (solution.verdict != Verdict::UNCHECKED && !solution.as_expected)
            ++bad;
        else if (solution.verdict != Verdict::UNCHECKED && accepted + rejected > 0)
            ++good;
        runs += solution.tests.size();
        passed += accepted;
        failed += rejected;
        unchecked += count_tests(solution, Verdict::UNCHECKED);
        skipped += count_tests(solution, Verdict::SKIPPED);
        compiled = compiled && solution.verdict != Verdict::CE;
    }
};

std::string summary_words(const Tally& tally, bool promises) {
    if (tally.solutions == 1 && !tally.compiled) return "The solution did not compile";
    std::string text;
    const auto mention = [&text](std::size_t count, std::string_view what) {
        if (count) text += fmt::format(", {} {}", count, what);
    };
    if (tally.passed + tally.failed + tally.bad == 0) {
        text = "Nothing was checked";
    } else if (tally.solutions == 1 && !promises) {
        text = fmt::format("{} of {} passed", tally.passed, count_of(tally.runs, "test"));
        mention(tally.failed, "failed");
        mention(tally.unchecked, "unchecked");
        mention(tally.skipped, "skipped");
    } else {
        text = fmt::format("{} of {} {}", tally.good, count_of(tally.solutions, promises ? "promise" : "solution"),
                           promises ? "kept" : "passed");
        mention(tally.bad, promises ? "broken" : "failed");
        mention(tally.solutions - tally.good - tally.bad - tally.judge_errors - tally.unfinished, "not fully checked");
        mention(tally.unfinished, "not finished");
    }
    if (tally.judge_errors) text += "; the judge failed on " + count_of(tally.judge_errors, "solution");
    return text;
}

}  // namespace

std::string render_batch(const BatchResult& batch) {
    Strings counts;
    for (const auto& [verdict, count] : batch.verdicts)
        counts.push_back(fmt::format("{} {}", count, printable_line(verdict)));
    std::string text = count_of(batch.submissions, "result") +
                       (batch.earlier > 0 ? fmt::format(", {} of them from before", batch.earlier) : "") +
                       (counts.empty() ? "" : ": ") + join(counts, ", ") + '\n';
    for (const auto& [k, chance] : batch.pass_at) text += fmt::format("pass@{} {:.4f}\n", k, chance);
    return text;
}

std::string render_summary(const Report& report, const Style& style) {
    Tally tally;
    for (const ProblemResult& problem : report.problems)
        for (const SolutionResult& solution : problem.solutions) tally.add(solution);
    std::string words = summary_words(tally, report.command == "judge");
    if (exit_status(report) > 1 && tally.good > 0 && !tally.judge_errors)
        words += exit_status(report) == 2 ? ", but there were errors" : ", but the run was interrupted";
    if (tally.bad || tally.judge_errors || exit_status(report) != 0)
        return paint("✗ " + words, Tone::bad, style) + '\n';
    const bool all_good = tally.good > 0 && tally.good == tally.solutions;
    return paint((all_good ? "✓ " : "? ") + words, all_good ? Tone::good : Tone::caution, style) + '\n';
}

}  // namespace gavel
