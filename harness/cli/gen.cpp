#include <fmt/core.h>

#include "base/files.hpp"
#include "cli/problem_options.hpp"
#include "cli/publish.hpp"
#include "exec/test_files.hpp"
#include "formats/load.hpp"
#include "judge/prepare.hpp"

namespace gavel {
namespace {

void write_problem_tests(const Invocation& invocation, Report& report) {
    const Arguments& arguments = invocation.arguments;
    if (!arguments.has("--out")) throw Error("there is no place for the tests", "add --out DIR");
    Engine engine(arguments, invocation.cancellation, report);
    Problem problem = load_single_problem(arguments.text("PROBLEM"), engine.cache());
    settle_solutions(problem, engine.loader());
    Tools tools(engine.loader(), engine.executor());
    prepare_tests(problem, TestJobs(problem, tools, LineEnds::lf), tools, engine.executor(), invocation.progress);
    report.diagnostics = problem.warnings;

    const fs::path out = arguments.text("--out");
    for (const Test& test : problem.tests) {
        TextSource input(*test.input, LineEnds::lf), answer(test.answer.value_or(Blob()), LineEnds::lf);
        write_file_atomically(out / (test.name + ".in"), input);
        if (test.answer) write_file_atomically(out / (test.name + ".ans"), answer);
    }
    if (std::any_of(problem.tests.begin(), problem.tests.end(), [](const Test& test) { return !test.answer; }))
        report.diagnostics.push_back(
            warning("some tests have no answer", "add an accepted solution to write them", shown_path(problem.folder)));
    report.remarks.push_back(fmt::format("Wrote {} to {}.", count_of(problem.tests.size(), "test"), out.native()));
}

}  // namespace

Command gen_command() {
    return {"gen", "Write a problem's tests out", "gavel gen testdata/a-to-b --out tests",
            Options{{"PROBLEM", "", "A problem of a set, or a contest package", Option::Count::required},
                    {"--out", "DIR", "Where to write NAME.in and NAME.ans"}} +
                engine_options() + report_options({"json"}),
            write_problem_tests};
}

}  // namespace gavel
