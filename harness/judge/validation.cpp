#include "judge/validation.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "exec/test_files.hpp"

namespace gavel {
namespace {

bool accepts(const Validator& validator, const Outcome& outcome) {
    const ProcessFacts& run = outcome.run;
    return !run.signal && std::count(validator.legal_codes.begin(), validator.legal_codes.end(), run.exit_code);
}

Job validation_job(const Validator& validator, ProgramPtr program, const Test& test) {
    auto own = test.validator_arguments.find(validator.source.path.stem());
    if (own == test.validator_arguments.end()) own = test.validator_arguments.find("");
    Job job = tool_job(std::move(program),
                       own == test.validator_arguments.end() || !validator.takes_arguments ? Strings{} : own->second,
                       test.input.value_or(Blob()));
    job.line_ends = LineEnds::lf;
    job.keep_errors = true;
    return job;
}

}  // namespace

Rejections validate_with_spec(const Spec& spec, const std::vector<Test>& tests) {
    Rejections rejections;
    for (std::size_t i = 0; i < tests.size(); ++i) {
        if (!tests[i].input) continue;
        TextSource text(*tests[i].input, LineEnds::lf);
        if (const auto read = read_input(spec, text); !read) rejections[i] = read.error();
    }
    return rejections;
}

Rejections validate_inputs(Problem& problem, Tools& tools, Executor& executor, Progress& progress) {
    const std::vector<Test>& tests = problem.tests;
    Rejections rejections =
        problem.input_spec ? validate_with_spec(parse_spec(*problem.input_spec), tests) : Rejections{};
    std::vector<std::pair<const Validator*, ProgramPtr>> validators;
    for (const Validator& validator : problem.validators) {
        if (const auto missing = tools.why_unavailable(validator.source))
            problem.warnings.push_back(warning("this validator is not run: " + missing->message, missing->help,
                                               shown_path(validator.source.path)));
        else
            validators.emplace_back(&validator, tools.add(validator.source, "validator"));
    }
    try {
        tools.build();
    } catch (const Error& error) {
        problem.warnings.insert(problem.warnings.end(), error.faults().begin(), error.faults().end());
    }
    std::erase_if(validators, [&](const auto& validator) { return tools.is_broken(validator.second); });
    const auto job_for = [&](std::size_t i) {
        return validation_job(*validators[i / tests.size()].first, validators[i / tests.size()].second,
                              tests[i % tests.size()]);
    };
    progress.begin(problem.name + ": validating", validators.size() * tests.size());
    executor.run_each(validators.size() * tests.size(), job_for, [&](std::size_t i, const Outcome& outcome) {
        progress.advance();
        const Validator& validator = *validators[i / tests.size()].first;
        if (outcome.judge_error)
            throw Error("cannot run the validator: " + *outcome.judge_error, "", validator.source.path);
        if (outcome.run.stopped_for != StopReason::none)
            throw Error(
                fmt::format("the validator {} on test {}", describe_end(outcome.run), tests[i % tests.size()].name),
                "fix the validator", validator.source.path);
        if (tests[i % tests.size()].input && !accepts(validator, outcome))
            rejections.try_emplace(
                i % tests.size(),
                Diagnostic{fmt::format("the validator {} {}", shown_path(validator.source.path),
                                       tool_failure(outcome, job_for(i)).value_or("exited with status 0, not 42"))});
    });
    return rejections;
}

}  // namespace gavel
