#include "judge/test_jobs.hpp"

#include "base/files.hpp"

namespace gavel {

TestJobs::TestJobs(const Problem& problem, Tools& tools, LineEnds line_ends) {
    const auto referee = [&](const RefereeSource& source, const char* role) {
        return Referee{tools.add(source.source, role), source.protocol, problem.referee_arguments,
                       problem.allows_points, problem.referee_limits};
    };
    base_.line_ends = line_ends;
    base_.max_passes = problem.max_passes;
    base_.raw_answer = problem.raw_answers;
    base_.input_file = problem.input_file;
    base_.output_file = problem.output_file;
    base_.comparator = problem.comparator;
    base_.with_program_files = problem.solutions_see_own_files;
    for (const Test& test : problem.tests)
        if (test.static_check) static_validator_ = tools.add(test.static_check->validator, "static validator");
    for (const RefereeSource& checker : problem.checkers) base_.checkers.push_back(referee(checker, "checker"));
    if (problem.interactor) base_.interactor = referee(*problem.interactor, "interactor");
}

Job TestJobs::static_job(const Program& program, const StaticCheck& check) const {
    Job job{.program = nullptr, .given_output = Blob()};
    const fs::path folder = fs::path(program.files.front().origin).parent_path();
    std::string entry = program.entry;
    for (const SourceFile& file : program.files) {
        // The validator sees the names that the author gave.
        const std::string own = fs::path(file.origin).lexically_relative(folder);
        job.files.push_back({is_safe_relative_path(own) ? own : file.name, file.content});
        if (file.name == program.entry) entry = job.files.back().name;
    }
    Strings arguments{program.language == "python" || program.language == "pypy" ? "python3" : program.language, entry};
    append(arguments, check.arguments);
    job.checkers = {{static_validator_, Protocol::icpc_static, arguments, true}};
    return job;
}

Job TestJobs::checked(ProgramPtr program, const Test& test, const Limits& limits) const {
    if (test.static_check) return static_job(*program, *test.static_check);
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
