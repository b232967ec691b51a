
#include <fmt/core.h>

#include <algorithm>

#include "report/paint.hpp"
#include "report/renderers.hpp"

namespace gavel {
namespace {

constexpr std::size_t few_tests = 20;
constexpr std::size_t most_failure_rows = 10;

/// The folder that holds every solution, with its slash. Only worth naming apart when there are several.
std::string common_folder(const std::vector<SolutionResult>& solutions) {
    if (solutions.size() < 2) return {};
    std::string_view common = solutions.front().path;
    for (const SolutionResult& solution : solutions) {
        const auto ends = std::mismatch(common.begin(), common.end(), solution.path.begin(), solution.path.end());
        common = common.substr(0, ends.first - common.begin());
    }
    return std::string(common.substr(0, common.rfind('/') + 1));
}

bool ran(const TestResult& test) {
    return test.verdict != Verdict::SKIPPED && test.verdict != Verdict::CE && test.verdict != Verdict::JE;
}

Cell share_of_limit(const TestResult& test, const Limits& limits) {
    const double percent = 100 * to_seconds(test.cpu) / to_seconds(limits.time);
    const Tone tone = percent > 100 ? Tone::bad : percent > 50 ? Tone::caution : Tone::plain;
    return {percent < 1 ? "<1%" : fmt::format("{:.0f}%", percent), tone};
}

Cell close_mark(bool close) {
    return {close ? "close" : "", Tone::caution};
}

Row solution_row(const ProblemResult& problem, const SolutionResult& solution, std::size_t folder_size,
                 bool with_promise) {
    Cell promise;
    if (with_promise && (solution.verdict == Verdict::JE || solution.verdict == Verdict::UNCHECKED ||
                         solution.verdict == Verdict::SKIPPED))
        promise = {"? unknown", Tone::caution};
    else if (with_promise)
        promise = solution.as_expected ? Cell{"✓ kept", Tone::good} : Cell{"✗ broken", Tone::bad};
    // A promised failure is no cause for alarm.
    const bool promised = solution.as_expected && is_failure(solution.verdict);
    Row row{{solution.path.substr(folder_size)},
            {verdict_name(solution.verdict), promised ? Tone::accent : tone_of(solution.verdict)},
            promise,
            {solution.score ? fmt::format("{:g}", *solution.score) : ""},
            {fmt::format("{}/{}", count_tests(solution, Verdict::AC), solution.tests.size())}};

    std::optional<std::size_t> slowest;
    std::uint64_t memory = 0;
    bool close = false;
    for (std::size_t i = 0; i < solution.tests.size(); ++i) {
        const TestResult& test = solution.tests[i];
        if (!ran(test)) continue;
        if (!slowest || test.cpu > solution.tests[*slowest].cpu) slowest = i;
        memory = std::max(memory, test.memory_bytes);
        close = close || test.close;
    }
    if (!slowest) {
        row.resize(row.size() + 5);
        return row;
    }
    const TestResult& test = solution.tests[*slowest];
    row.insert(row.end(), {{format_duration(test.cpu)},
                           {problem.test_names.at(*slowest), Tone::faint},
                           share_of_limit(test, solution.limits),
                           {format_bytes(memory)},
                           close_mark(close)});
    return row;
}

}  // namespace

std::size_t count_tests(const SolutionResult& solution, Verdict verdict) {
    return std::ranges::count_if(solution.tests, [verdict](const TestResult& test) { return test.verdict == verdict; });
}

std::string render_solution_table(const ProblemResult& problem, bool with_promises, const Style& style) {
    const std::string folder = common_folder(problem.solutions);
    std::vector<Row> rows;
    rows.reserve(problem.solutions.size());
    for (const SolutionResult& solution : problem.solutions)
        rows.push_back(solution_row(problem, solution, folder.size(), with_promises));
    const std::vector<Column> columns{{folder.empty() ? "solution" : folder, Align::left, 32},
                                      {"verdict"},
                                      {"promise"},
                                      {"score", Align::right},
                                      {"passed", Align::right},
                                      {"slowest", Align::right},
                                      {"on test", Align::left, 10},
                                      {"limit", Align::right},
                                      {"memory", Align::right},
                                      {""}};
    return render_table(columns, std::move(rows), style);
}

std::string render_test_table(const ProblemResult& problem, const SolutionResult& solution, const Style& style) {
    if (solution.verdict == Verdict::CE) return {};
    const bool few = solution.tests.size() <= few_tests;
    std::vector<Row> rows;
    std::size_t hidden = 0;
    for (std::size_t i = 0; i < solution.tests.size(); ++i) {
        const TestResult& test = solution.tests[i];
        if (!few && !is_failure(test.verdict)) continue;
        if (!few && rows.size() == most_failure_rows) {
            ++hidden;
            continue;
        }
        rows.push_back({{problem.test_names.at(i)},
                        {verdict_name(test.verdict), tone_of(test.verdict)},
                        {ran(test) ? format_duration(test.cpu) : ""},
                        {ran(test) ? format_bytes(test.memory_bytes) : ""},
                        close_mark(test.close),
                        {test.message, Tone::faint}});
    }
    const std::vector<Column> columns{{few ? "test" : "failed test", Align::left, 24},
                                      {"verdict"},
                                      {"time", Align::right},
                                      {"memory", Align::right},
                                      {""},
                                      {"", Align::left, 12}};
    std::string text = render_table(columns, std::move(rows), style);
    if (hidden) text += paint("  … and " + count_of(hidden, "more failed test"), Tone::faint, style) + '\n';
    return text;
}

namespace {

std::string score_text(double score) {
    return fmt::format("{:.6g}", score);
}

Cell group_cell(const GroupResult& result, const GroupSummary& group) {
    if (result.verdict == Verdict::SKIPPED) return {"–", Tone::faint};
    if (result.verdict != Verdict::AC)
        return {(result.score != 0 ? score_text(result.score) + " " : "") + verdict_name(result.verdict), Tone::bad};
    return {group.best == 0 ? "AC" : score_text(result.score),
            group.best && result.score != *group.best ? Tone::caution : Tone::good};
}

}  // namespace

std::string render_scores(const ProblemResult& problem, const Style& style) {
    if (problem.groups.empty()) return {};
    std::vector<Column> columns{{"score by group", Align::left, 20}};
    std::vector<Row> rows(problem.solutions.size() + 1);
    rows.front().push_back({"best", Tone::faint});
    for (std::size_t i = 0; i < problem.solutions.size(); ++i)
        rows[i + 1].push_back({fs::path(problem.solutions[i].path).filename()});
    // The whole problem is the first group, and the last column.
    for (std::size_t turn = 1; turn <= problem.groups.size(); ++turn) {
        const std::size_t index = turn % problem.groups.size();
        const GroupSummary& group = problem.groups[index];
        if (index && group.tests.empty()) continue;
        columns.push_back({index ? replace_all(group.name, "secret/", "") : "total", Align::right});
        rows.front().push_back({group.best ? score_text(*group.best) : "", Tone::faint});
        for (std::size_t i = 0; i < problem.solutions.size(); ++i) {
            const SolutionResult& solution = problem.solutions[i];
            rows[i + 1].push_back((index ? solution.groups.empty() : !solution.score) ? Cell{"–", Tone::faint}
                                  : index ? group_cell(solution.groups[index], group)
                                          : Cell{score_text(*solution.score), Tone::strong});
        }
    }
    return render_table(columns, std::move(rows), style);
}

std::string render_catches(const ProblemResult& problem, const Style& style) {
    std::vector<Row> rows;
    for (const SolutionResult& solution : problem.solutions) {
        if (solution.caught_by.empty()) continue;
        Strings names;
        for (const std::size_t test : solution.caught_by) names.push_back(problem.test_names[test]);
        const bool is_weak = solution.caught_by_is_complete && names.size() == 1;
        rows.push_back({{fs::path(solution.path).filename()},
                        {std::to_string(names.size()) + (solution.caught_by_is_complete ? "" : "+"),
                         is_weak ? Tone::caution : Tone::plain},
                        {join(names, " "), Tone::faint}});
    }
    return rows.empty()
               ? ""
               : render_table(
                     {{"wrong solution", Align::left, 24}, {"caught by", Align::right}, {"tests", Align::left, 20}},
                     rows, style);
}

std::string render_time_margin(const TimeMargin& margin, const Style& style) {
    const auto name = [](const std::string& path) { return printable_line(fs::path(path).filename().native()); };
    std::string text = fmt::format("  The slowest solution in time takes {} ({}).",
                                   format_duration(margin.slowest_accepted), name(margin.accepted_path));
    if (!margin.too_slow_path.empty())
        text += fmt::format("\n  The fastest too-slow one takes {}{} ({}), {:.3g} × as long.",
                            margin.is_lower_bound ? "at least " : "", format_duration(margin.fastest_too_slow),
                            name(margin.too_slow_path),
                            to_seconds(margin.fastest_too_slow) / std::max(to_seconds(margin.slowest_accepted), 1e-4));
    return paint(text, Tone::faint, style) + '\n';
}

}  // namespace gavel
