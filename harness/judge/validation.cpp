#include "judge/validation.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "exec/test_files.hpp"

namespace gavel {

std::vector<LoadedValidator> load_validators(const Problem& problem, Tools& tools, Diagnostics& diagnostics) {
    std::vector<LoadedValidator> validators;
    for (const Validator& validator : problem.validators) {
        if (const auto missing = tools.why_unavailable(validator.source))
            diagnostics.push_back(warning("this validator is not run: " + missing->message, missing->help,
                                          shown_path(validator.source.path)));
        else
            validators.push_back({validator, tools.add(validator.source, "validator")});
    }
    return validators;
}

Job validation_job(const LoadedValidator& loaded, const Test& test) {
    auto own = test.validator_arguments.find(loaded.validator.source.path.stem());
    if (own == test.validator_arguments.end()) own = test.validator_arguments.find("");
    const bool has_arguments = own != test.validator_arguments.end() && loaded.validator.takes_arguments;
    Job job = tool_job(loaded.program, has_arguments ? own->second : Strings{}, test.input.value_or(Blob()));
    if (loaded.validator.sees_test_files) {
        append(job.arguments, test.arguments);
        job.files = test.files;
        job.with_program_files = true;
    }
    job.line_ends = LineEnds::lf;
    job.keep_errors = true;
    return job;
}

std::optional<std::string> validator_rejection(const LoadedValidator& loaded, const Outcome& outcome) {
    const Validator& validator = loaded.validator;
    const ProcessFacts& run = outcome.run;
    if (outcome.judge_error)
        throw Error("cannot run the validator: " + *outcome.judge_error, "", validator.source.path);
    const bool exited = !run.signal && run.stopped_for == StopReason::none;
    if (exited && std::count(validator.legal_codes.begin(), validator.legal_codes.end(), run.exit_code))
        return std::nullopt;
    return fmt::format("the validator {} {}", shown_path(validator.source.path),
                       tool_failure(outcome, tool_job(loaded.program)).value_or("exited with status 0, not 42"));
}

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
    std::vector<LoadedValidator> validators = load_validators(problem, tools, problem.diagnostics);
    try {
        tools.build();
    } catch (const Error& error) {
        append(problem.diagnostics, error.faults());
    }
    std::erase_if(validators, [&](const auto& validator) { return tools.is_broken(validator.program); });
    const auto job_for = [&](std::size_t i) {
        return validation_job(validators[i / tests.size()], tests[i % tests.size()]);
    };
    progress.begin(problem.name + ": validating", validators.size() * tests.size());
    executor.run_each(validators.size() * tests.size(), job_for, [&](std::size_t i, const Outcome& outcome) {
        progress.advance();
        const Test& test = tests[i % tests.size()];
        const LoadedValidator& loaded = validators[i / tests.size()];
        const auto rejection = validator_rejection(loaded, outcome);
        if (test.static_check) return;
        if (outcome.run.stopped_for != StopReason::none)
            throw Error(fmt::format("the validator {} on test {}", describe_end(outcome.run), test.name),
                        "fix the validator", loaded.validator.source.path);
        if (rejection && test.input) rejections.try_emplace(i % tests.size(), Diagnostic{*rejection});
    });
    return rejections;
}

}  // namespace gavel
