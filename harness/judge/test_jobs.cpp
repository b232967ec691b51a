#include "judge/test_jobs.hpp"

namespace gavel {

TestJobs::TestJobs(const Problem& problem, Tools& tools, LineEnds line_ends) {
    const auto referee = [&](const RefereeSource& source, const char* role) {
        return Referee{tools.add(source.source, role), source.protocol, problem.referee_arguments,
                       problem.allows_points};
    };
    base_.line_ends = line_ends;
    base_.max_passes = problem.max_passes;
    base_.raw_answer = problem.raw_answers;
    base_.input_file = problem.input_file;
    base_.output_file = problem.output_file;
    base_.comparator = problem.comparator;
    for (const RefereeSource& checker : problem.checkers) base_.checkers.push_back(referee(checker, "checker"));
    if (problem.interactor) base_.interactor = referee(*problem.interactor, "interactor");
}

Job TestJobs::checked(ProgramPtr program, const Test& test, const Limits& limits) const {
    Job job = base_;
    job.program = std::move(program);
    job.limits = limits;
    job.input = *test.input;
    job.answer = test.answer;
    job.arguments = test.arguments;
    job.files = test.files;
    job.comparator = test.comparator.value_or(base_.comparator);
    for (Referee& checker : job.checkers) checker.arguments = test.referee_arguments.value_or(checker.arguments);
    if (job.interactor && test.referee_arguments) job.interactor->arguments = *test.referee_arguments;
    job.show_always = !test.answer && !has_referee();
    return job;
}

Job TestJobs::answering(ProgramPtr program, const Test& test, const Limits& limits) const {
    Job job = checked(std::move(program), test, limits);
    if (job.line_ends == LineEnds::crlf) job.line_ends = LineEnds::lf;
    job.answer.reset();
    // In a problem with passes, only the checker knows the next input.
    if (job.max_passes == 1) job.checkers.clear();
    job.show_always = false;
    job.keep_output = true;
    return job;
}

}  // namespace gavel
