#include "judge/failing_case.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "spec/rounds.hpp"
#include "spec/spec.hpp"

namespace gavel {
namespace {

constexpr std::size_t most_solutions = 5;
constexpr std::uint64_t most_test_bytes = 16 * mib;
/// Of the solution's CPU time.
constexpr std::chrono::seconds search_budget(5);

std::string lines_between(const Strings& lines, std::size_t first, std::size_t end) {
    std::string text;
    for (std::size_t i = first; i < std::min(end, lines.size()); ++i) text += lines[i] + '\n';
    return text;
}

/// The line at which each case starts, and then the end. Empty unless the input is a number of cases.
std::vector<std::size_t> case_starts(const std::string& spec_text, const std::string& input) {
    const Spec spec = parse_spec(spec_text);
    const RepeatItem* cases = case_repeat(spec);
    if (!cases || !label_of(spec.items.front()).ends_line) return {};
    const Result<Instance> read = read_input(spec, input);
    if (!read) return {};
    std::vector<std::size_t> starts{1};
    for (const Instance& round : read->back().rounds) {
        const Instance alone{read->front(), Datum{.rounds = {round}}};
        starts.push_back(starts.back() + std::ranges::count(write_input(spec, alone), '\n') - 1);
    }
    return starts;
}

/// The line at which each case's answer starts, and then the end. Empty if the answer does not show that.
std::vector<std::size_t> answer_starts(const Strings& lines, std::size_t cases) {
    std::vector<std::size_t> starts;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        if (lines.size() == cases || lines[i].starts_with("Case ")) starts.push_back(i);
    }
    starts.push_back(lines.size());
    if (starts.size() != cases + 1) starts.clear();
    return starts;
}

/// Runs a solution on stretches of a test's cases.
class CaseSearch {
public:
    CaseSearch(TestJob job, const std::string& input, std::vector<std::size_t> starts, const Context& context)
        : job_(std::move(job)), input_(split_lines(input)), starts_(std::move(starts)), context_(context) {
        if (job_.data.answer) answer_ = split_lines(trim(decode_text(job_.data.answer->read())));
        answer_starts_ = answer_starts(answer_, cases());
    }

    std::optional<FailingCase> run(const TestResult& failure) {
        // A checker needs the whole answer of each case.
        if (!job_.checkers.empty() && job_.data.answer && answer_starts_.empty()) return std::nullopt;
        std::size_t passed = 0, failed = cases(), answered = 0;
        std::vector<std::size_t> likely = likely_ends(failure);
        while (failed - passed > 1 && !has_given_up_) {
            std::erase_if(likely, [&](std::size_t end) { return end <= passed || end >= failed; });
            const std::size_t end = likely.empty() ? passed + (failed - passed) / 2 : likely.front();
            const auto [result, lines] = run_cases(0, end, 0);
            (is_failure(result.verdict) ? failed : passed) = end;
            if (!is_failure(result.verdict)) answered = lines;
        }
        if (has_given_up_) return std::nullopt;
        const TestResult alone = run_cases(passed, failed, answered).first;
        const bool fails_alone = is_failure(alone.verdict);
        // A failure that does not repeat has no case.
        if (!fails_alone && !is_failure(run_cases(0, failed, 0).first.verdict)) return std::nullopt;
        if (has_given_up_) return std::nullopt;
        return FailingCase{failed, cases(), input_of(passed, failed), fails_alone, alone.message, alone.evidence};
    }

private:
    std::size_t cases() const { return starts_.size() - 1; }

    std::string input_of(std::size_t first, std::size_t end) const {
        return fmt::format("{}\n{}", end - first, lines_between(input_, starts_[first], starts_[end]));
    }

    /// Just before and just after the case whose answer has the first difference.
    std::vector<std::size_t> likely_ends(const TestResult& failure) const {
        const Excerpt* answer = failure.evidence && failure.evidence->answer ? &*failure.evidence->answer : nullptr;
        if (!answer || !answer->mark || answer_starts_.empty()) return {};
        const std::size_t line =
            answer->first_line - 1 + std::ranges::count(answer->text.substr(0, *answer->mark), '\n');
        const std::size_t end = std::ranges::upper_bound(answer_starts_, line) - answer_starts_.begin();
        return {end - 1, end};
    }

    Outcome execute(const TestJob& job) {
        Outcome outcome = context_.run_one(job);
        spent_ += outcome.run.cpu;
        has_given_up_ |= spent_ > search_budget || verdict_of(outcome, job.run.limits) == Verdict::JE;
        return outcome;
    }

    /// Where the answer does not show its cases, the solution is taken to print as many lines as are due.
    std::size_t lines_printed(TestJob job) {
        job.data.answer.reset();
        job.keep = TestJob::Keep::output;
        return split_lines(trim(execute(job).output.read())).size();
    }

    /// Also gives the line at which their answer ends. `answered` is where it starts, if the answer does not show that.
    std::pair<TestResult, std::size_t> run_cases(std::size_t first, std::size_t end, std::size_t answered) {
        TestJob job = job_;
        job.data.input = Blob::from_bytes(input_of(first, end));
        job.keep = TestJob::Keep::evidence;
        const std::size_t from = answer_starts_.empty() ? answered : answer_starts_[first];
        const std::size_t to = !answer_starts_.empty() ? answer_starts_[end]
                               : end == cases() || !job.data.answer
                                   ? answer_.size()
                                   : from + std::max<std::size_t>(lines_printed(job), 1);
        std::string answer = lines_between(answer_, from, to);
        for (const std::string label : {"Case #", "Case "}) {
            const std::string numbered = label + std::to_string(first + 1);
            if (answer.starts_with(numbered)) answer.replace(0, numbered.size(), label + "1");
        }
        if (job.data.answer) job.data.answer = Blob::from_bytes(std::move(answer));
        return {test_result(execute(job), job.run.limits, *job.run.program), to};
    }

    TestJob job_;
    Strings input_;
    Strings answer_;
    std::vector<std::size_t> starts_;
    std::vector<std::size_t> answer_starts_;
    const Context& context_;
    Duration spent_{};
    bool has_given_up_ = false;
};

std::optional<FailingCase> find_failing_case(const Judgement& judgement, const PreparedProblem& problem,
                                             const SpecFinder& find_spec, const Context& context) {
    const Test& test = problem.tests[*judgement.result.first_failure];
    const TestResult& failure = judgement.result.tests[*judgement.result.first_failure];
    const bool is_of_one_case =
        failure.verdict == Verdict::WA || failure.verdict == Verdict::PE || failure.verdict == Verdict::RE;
    if (!is_of_one_case || test.static_validator ||
        std::max(test.input.size(), test.answer.value_or(Blob()).size()) > most_test_bytes)
        return std::nullopt;
    const std::string input = decode_text(test.input.read());
    const std::int64_t cases = to_integer(trim(std::string_view(input).substr(0, input.find('\n')))).value_or(0);
    const std::optional<std::string> spec =
        cases > 1 && cases < std::ranges::count(input, '\n') ? find_spec(test) : std::nullopt;
    std::vector<std::size_t> starts = spec ? case_starts(*spec, input) : std::vector<std::size_t>();
    if (starts.empty()) return std::nullopt;
    return CaseSearch(test_job(problem, test, judgement.built), input, std::move(starts), context).run(failure);
}

}  // namespace

void find_failing_cases(std::vector<Judgement>& judgements, const PreparedProblem& problem, const SpecFinder& find_spec,
                        const Context& context) {
    if (problem.interactor || problem.max_passes > 1) return;
    std::size_t tried = 0;
    for (Judgement& judgement : judgements) {
        SolutionResult& result = judgement.result;
        if (!result.first_failure || result.as_expected || !judgement.can_run() || ++tried > most_solutions) continue;
        context.progress.begin("looking for the case that fails", 0);
        if (auto found = find_failing_case(judgement, problem, find_spec, context))
            result.tests[*result.first_failure].failing_case = std::make_shared<const FailingCase>(std::move(*found));
    }
}

}  // namespace gavel
