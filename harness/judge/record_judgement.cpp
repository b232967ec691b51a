#include "judge/record_judgement.hpp"

#include <algorithm>

namespace gavel {
namespace {

/// With fewer, starting the server costs more than it saves.
constexpr std::size_t least_tests_for_forks = 3;

bool suits_fork_server(const PreparedProblem& problem) {
    const auto is_plain = [](const Test& test) { return test.files.empty() && !test.static_validator; };
    return problem.tests.size() >= least_tests_for_forks && !problem.interactor && problem.max_passes == 1 &&
           !problem.limits.counts_all_output && std::ranges::all_of(problem.tests, is_plain);
}

}  // namespace

RecordJudgement::RecordJudgement(std::shared_ptr<const PreparedProblem> problem, const Submission& submission,
                                 Options options, const ProgramLoader& loader)
    : problem_(std::move(problem)),
      options_(options),
      built_(load_submissions({submission}, problem_->limits, false, loader).front()),
      result_{.total = problem_->tests.size()} {
    if (built_.failure) {
        end_with(built_.failure->verdict, built_.failure->message);
        return;
    }
    const Language& language = loader.languages().named(built_.language);
    if (options.may_fork && language.artifact == "src" && suits_fork_server(*problem_))
        built_.fork_server = with_fork_server(*built_.program, language);
    // A script's first run checks its syntax too.
    if (built_.fork_server) begin_test();
}

std::optional<Job> RecordJudgement::next_job() const {
    if (step_ == Step::done) return std::nullopt;
    if (step_ == Step::build) return BuildJob{built_.program, options_.is_one_of_many};
    Job job = judging_job(*problem_, problem_->tests[test_], built_);
    if (auto* test = std::get_if<TestJob>(&job)) {
        test->keep = TestJob::Keep::nothing;
        if (step_ == Step::forked_run) test->run.program = built_.fork_server;
    }
    return job;
}

void RecordJudgement::absorb(const Outcome& outcome) {
    const Limits& limits = built_.limits;
    if (step_ == Step::forked_run) {
        // A fork reports its own time, so the judge's clock must bear it out.
        if (verdict_of(outcome, limits) == Verdict::AC &&
            2 * std::max(outcome.run.wall, outcome.run.cpu) <= limits.time)
            return record(test_result(outcome, limits, *built_.program));
        step_ = Step::fresh_run;
        built_.fork_server = nullptr;
        return;
    }
    if (outcome.compile_error) return end_with(Verdict::CE, with_user_paths(*outcome.compile_error, *built_.program));
    if (step_ == Step::build) return outcome.judge_error ? end_with(Verdict::JE, *outcome.judge_error) : begin_test();
    const TestResult test = test_result(outcome, limits, *built_.program);
    if (test.verdict == Verdict::TLE && test.close && std::exchange(step_, Step::repeated_run) == Step::fresh_run)
        return;
    record(test);
}

void RecordJudgement::begin_test() {
    step_ = test_ == problem_->tests.size() ? Step::done : built_.fork_server ? Step::forked_run : Step::fresh_run;
}

void RecordJudgement::end_with(Verdict verdict, std::string message) {
    result_.verdict = verdict;
    result_.message = std::move(message);
    step_ = Step::done;
}

void RecordJudgement::record(const TestResult& test) {
    ++test_;
    result_.passed += test.verdict == Verdict::AC;
    result_.cpu = std::max(result_.cpu, test.cpu);
    result_.memory_bytes = std::max(result_.memory_bytes, test.memory_bytes);
    if (test.verdict == Verdict::JE || test.verdict == Verdict::UNCHECKED) return end_with(Verdict::JE, test.message);
    if (test.verdict != Verdict::AC && !result_.first_failure) {
        result_.first_failure = test_;
        end_with(test.verdict, test.message);
    }
    if (!result_.first_failure || options_.runs_all) begin_test();
}

}  // namespace gavel
