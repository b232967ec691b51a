#include "check/compare.hpp"

#include "base/files.hpp"
#include "check/excerpt.hpp"
#include "cli/problem_options.hpp"
#include "exec/local_executor.hpp"
#include "exec/referee.hpp"
#include "exec/test_files.hpp"
#include "judge/test_jobs.hpp"

namespace gavel {
namespace {

/// Drops a byte-order mark and reads UTF-16, but changes and adds nothing else.
TextSource decoded_file(const std::string& path) {
    return {Blob::from_file(path), Decoding{LineEnds::raw, false}};
}

CheckResult ask_checker(const Problem& problem, const Invocation& invocation, Report& report) {
    const Arguments& arguments = invocation.arguments;
    Engine engine(invocation, report);
    const auto decoded = [&](const char* name) {
        TextSource file = decoded_file(arguments.text(name));
        const auto copy = std::make_shared<const Fd>(engine.cache().make_unnamed_file());
        copy_all(file, copy->get());
        return Blob::from_range(copy, 0, size_of(copy->get()));
    };
    Tools tools(engine.loader(), engine.executor());
    Job job{.program = nullptr,
            .input = arguments.has("--input") ? decoded("--input") : Blob(),
            .answer = decoded("ANSWER"),
            .raw_answer = true};
    job.checkers = {{tools.add(problem.checkers.front().source, "checker"), problem.checkers.front().protocol}};
    job.given_output = decoded("OUTPUT");
    tools.build();
    const Outcome outcome = engine.executor().run_one(job);
    if (verdict_of(outcome, job.limits) == Verdict::JE)
        throw Error(explain(outcome, job.limits), "fix the checker, or give it its --input",
                    arguments.text("--checker"));
    return *outcome.check;
}

void run(const Invocation& invocation, Report& report) {
    const Arguments& arguments = invocation.arguments;
    Problem problem;
    apply_problem_options(arguments, problem);
    FileComparison comparison{arguments.text("OUTPUT"), arguments.text("ANSWER")};
    Outcome outcome;
    if (problem.checkers.empty()) {
        TextSource output = decoded_file(comparison.output_path), answer = decoded_file(comparison.answer_path);
        outcome.check = compare(problem.comparator, output, answer);
    } else {
        outcome.check = ask_checker(problem, invocation, report);
    }
    comparison.verdict = verdict_of(outcome, {});
    comparison.message = outcome.check->message;
    if (const auto& difference = outcome.check->difference;
        difference && is_file(comparison.output_path) && is_file(comparison.answer_path)) {
        TextSource output = decoded_file(comparison.output_path), answer = decoded_file(comparison.answer_path);
        comparison.evidence = {
            {}, take_excerpt(output, difference->output_offset), take_excerpt(answer, difference->answer_offset)};
    }
    if (outcome.check->tolerated_an_integer)
        report.diagnostics.push_back(tolerated_integer_warning(comparison.message, comparison.output_path));
    report.exit_status = comparison.verdict != Verdict::AC;
    report.comparison = std::move(comparison);
}

}  // namespace

Command compare_command() {
    return {"compare", "Compare an output with an answer", "gavel compare out.txt 1.ans --checker float:1e-6",
            Options{{"OUTPUT", "", "What the solution printed", Option::Count::required},
                    {"ANSWER", "", "What was expected", Option::Count::required},
                    {"--input", "FILE", "The test's input, for a checker program"}} +
                checker_options() + engine_options(),
            run};
}

}  // namespace gavel
