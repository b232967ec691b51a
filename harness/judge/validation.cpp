#include "judge/validation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "toolchain/toolchain.hpp"

namespace gavel {
namespace {

/// Why an optional interpreter, such as a validator language's, cannot run this source.
std::optional<Diagnostic> why_unavailable(const ProgramSource& source, const ProgramLoader& loader) {
    const Language* language = loader.language_of(source);
    if (!language && fs::exists(source.path))
        return Diagnostic{"it is in no known language", "remove it, or add its language"};
    if (!language || language->for_solutions) return std::nullopt;
    const auto toolchain = find_toolchain(*language);
    return toolchain ? std::nullopt : std::optional(toolchain.error());
}

Rejections validate_with_group_specs(const std::vector<TestDefinition>& tests) {
    Rejections rejections;
    std::map<std::string, Spec> specs;
    for (std::size_t i = 0; i < tests.size(); ++i) {
        const std::optional<std::string>& text = tests[i].group_spec;
        if (!text || !tests[i].input) continue;
        if (!specs.contains(*text)) specs.emplace(*text, parse_spec(*text));
        TextSource input(*tests[i].input, LineEnds::lf);
        const auto read = read_input(specs.at(*text), input);
        if (read) continue;
        rejections[i] = read.error();
        rejections[i].message += ", by the spec of its group";
    }
    return rejections;
}

}  // namespace

std::vector<PreparedValidator> add_validators(const std::vector<Validator>& validators, Tools& tools,
                                              const Context& context) {
    std::vector<PreparedValidator> added;
    for (const Validator& validator : validators) {
        const auto missing = why_unavailable(validator.source, context.loader);
        const auto tells_of_it = [&](const Diagnostic& each) {
            return each.file.text() == shown_path(validator.source.path);
        };
        if (!missing)
            added.push_back({tools.add(validator.source, "validator"), validator});
        else if (std::ranges::none_of(context.diagnostics, tells_of_it))
            context.warn("this validator is not run: " + missing->message, missing->help, validator.source.path);
    }
    return added;
}

ToolJob validation_job(const PreparedValidator& validator, const TestSettings& test, const Blob& input) {
    ProgramRun run{validator.built.program};
    auto own = test.validator_arguments.find(validator.rules.source.path.stem());
    if (own == test.validator_arguments.end()) own = test.validator_arguments.find("");
    if (own != test.validator_arguments.end() && validator.rules.takes_arguments) run.arguments = own->second;
    if (validator.rules.sees_test_files) {
        append(run.arguments, test.arguments);
        run.files = test.files;
        run.sees_own_files = true;
    }
    return {std::move(run), ToolJob::Keep::messages, input, LineEnds::lf};
}

std::optional<std::string> validator_rejection(const PreparedValidator& validator, const Outcome& outcome) {
    const ProcessFacts& run = outcome.run;
    if (outcome.judge_error)
        throw MachineError("cannot run the validator: " + *outcome.judge_error, "", validator.built.source);
    const bool exited = !run.signal && run.stopped_for == StopReason::none;
    if (exited && std::ranges::count(validator.rules.legal_codes, run.exit_code)) return std::nullopt;
    return fmt::format("the validator {} {}", validator.built.id,
                       tool_failure(outcome, validator.built).value_or("exited with status 0, not 42"));
}

Rejections validate_with_spec(const Spec& spec, const std::vector<TestDefinition>& tests) {
    Rejections rejections;
    for (std::size_t i = 0; i < tests.size(); ++i) {
        if (!tests[i].input) continue;
        TextSource text(*tests[i].input, LineEnds::lf);
        if (const auto read = read_input(spec, text); !read) rejections[i] = read.error();
    }
    return rejections;
}

Rejections validate_inputs(const ProblemDefinition& problem, const std::vector<TestDefinition>& tests,
                           const Context& context) {
    Rejections rejections =
        problem.input_spec ? validate_with_spec(parse_spec(*problem.input_spec), tests) : Rejections{};
    rejections.merge(validate_with_group_specs(tests));
    Tools tools(context);
    std::vector<PreparedValidator> validators = add_validators(problem.validators, tools, context);
    append(context.diagnostics, tools.build());
    std::erase_if(validators, [&](const PreparedValidator& each) {
        return tools.add(each.rules.source, "validator").failure.has_value();
    });

    const auto job_for = [&](std::size_t i) {
        const TestDefinition& test = tests[i % tests.size()];
        return validation_job(validators[i / tests.size()], test, test.input.value_or(Blob()));
    };
    context.progress.begin(problem.name + ": validating", validators.size() * tests.size());
    context.run_each(validators.size() * tests.size(), job_for, [&](std::size_t i, const Outcome& outcome) {
        const TestDefinition& test = tests[i % tests.size()];
        const PreparedValidator& validator = validators[i / tests.size()];
        const auto rejection = validator_rejection(validator, outcome);
        if (test.static_check) return;
        if (outcome.run.stopped_for != StopReason::none)
            throw ProblemError(fmt::format("the validator {} on test {}", describe_end(outcome.run), test.name),
                               "fix the validator", validator.built.source);
        if (rejection && test.input) rejections.try_emplace(i % tests.size(), Diagnostic{*rejection});
    });
    return rejections;
}

}  // namespace gavel
