#include "exec/workbench.hpp"

#include <algorithm>

#include "toolchain/commands.hpp"

namespace gavel {
namespace {

constexpr std::size_t max_sandboxes = 8;

}  // namespace

Workbench::Slot& Workbench::slot_for(const Policy& policy) {
    const auto found = std::find_if(sandboxes_.begin(), sandboxes_.end(),
                                    [&](const Slot& each) { return each.sandbox.policy() == policy; });
    if (found != sandboxes_.end()) {
        sandboxes_.splice(sandboxes_.begin(), sandboxes_, found);
        return *found;
    }
    if (sandboxes_.size() == max_sandboxes) sandboxes_.pop_back();
    return sandboxes_.emplace_front(isolation_, policy, cancellation_);
}

void Workbench::retire() {
    for (Slot& slot : sandboxes_) slot.sandbox.retire();
}

void Workbench::reset() {
    retire();
    sandboxes_.clear();
}

const Build& Workbench::build(const Program& program) {
    return builder_.build(program, [this](const Policy& policy) -> Sandbox& { return slot_for(policy).sandbox; });
}

Launch Workbench::prepare(const Program& program, const Limits& limits, Policy policy) {
    const Build& built = build(program);
    if (built.compile_error)
        throw Error(with_user_paths("a program does not compile:\n" + *built.compile_error, program));
    policy.program_folder = built.folder;
    append(policy.readable, built.toolchain.readable);
    auto& [sandbox, server] = slot_for(policy);
    sandbox.clear_scratch();
    CommandLine command = run_command(built.language, built.toolchain, program, sandbox.scratch_path(),
                                      sandbox.program_path(), limits.memory_bytes);
    return {sandbox,
            built.language,
            {.arguments = std::move(command.arguments),
             .environment = std::move(command.environment),
             .limits = {from_seconds(to_seconds(limits.time) * limits.overrun), limits.wall_time(), limits.memory_bytes,
                        limits.output_bytes},
             // Each of a tool's threads would reserve this much.
             .stack_bytes = policy.allow_children ? std::min(limits.memory_bytes, gib) : limits.memory_bytes},
            server};
}

Launch Workbench::prepare_tool(const Program& program) {
    return prepare(program, tool_limits, tool_policy());
}

Policy tool_policy() {
    return {.allow_children = true, .scratch_bytes = 8 * gib};
}

bool says_any(const RunResult& result, const Strings& marks) {
    return !result.facts.succeeded() && std::any_of(marks.begin(), marks.end(), [&](const std::string& mark) {
        return contains(result.errors, mark);
    });
}

}  // namespace gavel
