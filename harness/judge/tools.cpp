#include "judge/tools.hpp"

#include <fmt/core.h>

#include "base/display.hpp"

namespace gavel {

void StageFaults::throw_if_any() const {
    constexpr std::size_t shown_per_file = 3, shown_files = 20;
    std::map<std::string, std::size_t> counts;
    Diagnostics shown;
    for (const auto& [position, fault] : faults_) {
        const std::size_t count = ++counts[fault.file.text()];
        if (count <= shown_per_file && counts.size() <= shown_files) shown.push_back(fault);
    }
    if (shown.size() < faults_.size())
        shown.push_back({"and " + count_of(faults_.size() - shown.size(), "more fault") + " like these"});
    if (!shown.empty()) throw Error(shown);
}

const BuiltProgram& Tools::add(const ProgramSource& source, const std::string& role) {
    BuiltProgram& tool = programs_[source.path];
    if (tool.program) return tool;
    tool = {.id = shown_path(source.path), .program = context_.loader.load(source), .source = source.path};
    tool.language = tool.program->language;
    unbuilt_.push_back(&tool);
    roles_.push_back(role);
    return tool;
}

Diagnostics Tools::build() {
    const std::vector<BuiltProgram*> tools = std::exchange(unbuilt_, {});
    const Strings roles = std::exchange(roles_, {});
    build_programs(tools, context_);
    Diagnostics faults;
    for (std::size_t i = 0; i < tools.size(); ++i) {
        if (!tools[i]->failure) continue;
        const auto& [verdict, message] = *tools[i]->failure;
        if (verdict == Verdict::CE)
            faults.push_back({fmt::format("the {} does not compile:\n{}", roles[i], trim(message)),
                              "fix the " + roles[i], tools[i]->source});
        else
            faults.push_back({.message = fmt::format("cannot build the {}: {}", roles[i], message),
                              .file = tools[i]->source,
                              .blame = Blame::machine});
    }
    return faults;
}

void Tools::build_or_throw() {
    if (Diagnostics faults = build(); !faults.empty()) throw Error(std::move(faults));
}

std::optional<std::string> tool_failure(const Outcome& outcome, const BuiltProgram& tool) {
    constexpr std::size_t shown_lines = 6, shown_width = 300;
    if (!is_failure(verdict_of(outcome, tool.limits))) return std::nullopt;
    std::string text = explain(outcome, tool.limits);
    const Strings lines = split_lines(trim(outcome.errors));
    for (std::size_t i = lines.size() - std::min(lines.size(), shown_lines); i < lines.size(); ++i)
        text += "\n" + cut_to_width(printable(lines[i]), shown_width);
    return with_user_paths(text, *tool.program);
}

Strings with_seed(Strings arguments, std::uint64_t seed) {
    for (std::string& argument : arguments) argument = replace_all(argument, "{seed}", std::to_string(seed));
    return arguments;
}

}  // namespace gavel
