#include "judge/tools.hpp"

#include <fmt/core.h>

#include "base/display.hpp"
#include "base/files.hpp"
#include "model/verdict.hpp"
#include "toolchain/toolchain.hpp"

namespace gavel {

ProgramPtr Tools::add(const ProgramSource& source, const std::string& role) {
    ProgramPtr& program = loaded_[source.path];
    if (!program) {
        program = loader_.load(source);
        unbuilt_.push_back({program, role, shown_path(source.path)});
    }
    return program;
}

std::optional<Diagnostic> Tools::why_unavailable(const ProgramSource& source) const {
    const Language* language = loader_.language_of(source);
    if (!language && fs::exists(source.path))
        return Diagnostic{"it is in no known language", "remove it, or add its language"};
    if (!language || language->for_solutions) return std::nullopt;
    const auto toolchain = find_toolchain(*language);
    return toolchain ? std::nullopt : std::optional(toolchain.error());
}

std::optional<std::string> Tools::compile_error_of(const ProgramSource& source) const {
    const ProgramPtr program = loader_.load(source);
    const auto error = executor_.run_one({.program = program, .build_only = true}).compile_error;
    return error ? std::optional(with_user_paths(*error, *program)) : std::nullopt;
}

void Tools::build() {
    Faults faults;
    build(faults);
    faults.throw_if_any();
}

void Tools::build(Faults& faults) {
    const std::vector<Tool> tools = std::exchange(unbuilt_, {});
    std::vector<Outcome> outcomes(tools.size());
    executor_.run_each(
        tools.size(), [&](std::size_t i) { return Job{.program = tools[i].program, .build_only = true}; },
        [&](std::size_t i, Outcome outcome) { outcomes[i] = std::move(outcome); });

    for (std::size_t i = 0; i < tools.size(); ++i) {
        const auto& [program, role, path] = tools[i];
        if (outcomes[i].judge_error || outcomes[i].compile_error) broken_.insert(program->digest);
        if (outcomes[i].judge_error)
            faults.add(0, {fmt::format("cannot build the {}: {}", role, *outcomes[i].judge_error), "", path});
        if (outcomes[i].compile_error)
            faults.add(0, {fmt::format("the {} does not compile:\n{}", role,
                                       trim(with_user_paths(*outcomes[i].compile_error, *program))),
                           "fix the " + role, path});
    }
}

Job tool_job(ProgramPtr program, Strings arguments, Blob input) {
    return {.program = std::move(program),
            .arguments = std::move(arguments),
            .limits = tool_limits,
            .is_tool = true,
            .input = std::move(input)};
}

std::optional<std::string> tool_failure(const Outcome& outcome, const Job& job) {
    const Verdict verdict = verdict_of(outcome, job.limits);
    if (!is_failure(verdict)) return std::nullopt;
    std::string text = explain(outcome, job.limits);
    const Strings lines = split_lines(trim(outcome.errors));
    for (std::size_t i = lines.size() - std::min<std::size_t>(lines.size(), 6); i < lines.size(); ++i)
        text += "\n" + cut_to_width(printable(lines[i]), 300);
    return job.program ? with_user_paths(text, *job.program) : text;
}

Strings with_seed(Strings arguments, std::uint64_t seed) {
    for (std::string& argument : arguments) argument = replace_all(argument, "{seed}", std::to_string(seed));
    return arguments;
}

}  // namespace gavel
