#include "judge/test_jobs.hpp"

namespace gavel {

TestJobs::TestJobs(const Problem& problem, Tools& tools, LineEnds line_ends) {
    base_.line_ends = line_ends;
    base_.input_file = problem.input_file;
    base_.output_file = problem.output_file;
    base_.comparator = problem.comparator;
    for (const RefereeSource& checker : problem.checkers) base_.checkers.push_back(tools.add(checker, "checker"));
}

Job TestJobs::checked(ProgramPtr program, const Test& test, const Limits& limits) const {
    Job job = base_;
    job.program = std::move(program);
    job.limits = limits;
    job.input = *test.input;
    job.answer = test.answer;
    job.show_always = !test.answer && !has_referee();
    return job;
}

Job TestJobs::answering(ProgramPtr program, const Test& test, const Limits& limits) const {
    Job job = checked(std::move(program), test, limits);
    if (job.line_ends == LineEnds::crlf) job.line_ends = LineEnds::lf;
    job.answer.reset();
    job.checkers.clear();
    job.show_always = false;
    job.keep_output = true;
    return job;
}

}  // namespace gavel
