#include <fmt/core.h>

#include "base/files.hpp"
#include "cli/engine.hpp"
#include "cli/spec_option.hpp"
#include "cli/submissions.hpp"
#include "formats/load.hpp"
#include "formats/test_folder.hpp"
#include "judge/validation.hpp"

namespace gavel {
namespace {

std::vector<Test> inputs_named(const Strings& paths) {
    require_existing(paths);
    std::vector<Test> tests;
    for (const std::string& path : paths) {
        const std::vector<Test> found =
            is_folder(path) ? find_tests(path)
                            : std::vector<Test>{{.name = path, .input = Blob::from_file(path), .origin = path}};
        if (found.empty()) throw Error("there are no inputs here", "name the files", path);
        tests.insert(tests.end(), found.begin(), found.end());
    }
    return tests;
}

void run(const Invocation& invocation, Report& report) {
    const Arguments& arguments = invocation.arguments;
    arguments.allow_one_of({"--spec", "--problem"});
    if (!arguments.has("--spec") && !arguments.has("--problem"))
        throw Error("there is nothing to validate against", "give --spec or --problem");
    const std::vector<Test> tests = inputs_named(arguments.all("FILE"));
    Rejections rejections;
    if (arguments.has("--spec")) {
        rejections = validate_with_spec(spec_option(arguments), tests);
    } else {
        Engine engine(invocation, report);
        Problem problem = load_single_problem(arguments.text("--problem"), engine.cache());
        if (!problem.input_spec && problem.validators.empty())
            throw Error("this problem does not say what a legal input is", "add 'input' to its problem.yaml",
                        problem.folder);
        problem.tests = tests;
        Tools tools(engine.loader(), engine.executor());

        // A fault elsewhere in the package does not make these inputs illegal.
        for (Diagnostic& each : problem.diagnostics) each.severity = Severity::warning;
        append(report.diagnostics, std::exchange(problem.diagnostics, {}));
        rejections = validate_inputs(problem, tools, engine.executor(), invocation.progress);
        append(report.diagnostics, problem.diagnostics);
        if (!problem.input_spec && problem.diagnostics.size() == problem.validators.size())
            throw Error("no validator could be run", "see the warnings");
    }
    std::vector<InputCheck>& checks = report.validation.emplace();
    for (std::size_t i = 0; i < tests.size(); ++i) {
        const auto rejection = rejections.find(i);
        checks.push_back({shown_path(tests[i].origin),
                          rejection == rejections.end() ? std::nullopt : std::optional(rejection->second)});
    }
    report.exit_status = !rejections.empty();
}

}  // namespace

Command validate_command() {
    return {"validate", "Check that inputs are legal", "gavel validate tests/*.in --spec 'n:1..100; a[n]:1..1e9'",
            Options{{"FILE", "", "An input, or a folder of tests", Option::Count::at_least_one},
                    spec_option_declaration(),
                    {"--problem", "PATH", "Use this problem's spec and validators"}} +
                engine_options(),
            run};
}

}  // namespace gavel
