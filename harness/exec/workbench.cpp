#include "exec/workbench.hpp"

#include <algorithm>

#include "toolchain/commands.hpp"

namespace gavel {
namespace {

constexpr std::size_t max_sandboxes = 8;

}  // namespace

Workbench::Slot& Workbench::slot_for(const Policy& policy, const BuildPtr& build, const std::string& server_key) {
    const auto found = std::find_if(sandboxes_.begin(), sandboxes_.end(), [&](const Slot& each) {
        return each.build == build && each.server_key == server_key && each.sandbox.policy() == policy;
    });
    if (found != sandboxes_.end()) {
        sandboxes_.splice(sandboxes_.begin(), sandboxes_, found);
        return *found;
    }
    if (sandboxes_.size() == max_sandboxes) sandboxes_.pop_back();
    Slot& slot = sandboxes_.emplace_front(isolation_, policy, cancellation_);
    slot.build = build;
    slot.server_key = server_key;
    return slot;
}

void Workbench::begin_job() {
    builds_of_job_.clear();
}

bool Workbench::forget_damaged_builds() {
    bool any = false;
    for (const BuildPtr& build : builds_of_job_) {
        if (build->is_intact()) continue;
        builder_.forget(build);
        any = true;
    }
    return any;
}

void Workbench::require_disk_space() const {
    // All of the scratch folders are on one disk.
    if (!sandboxes_.empty()) sandboxes_.front().sandbox.require_disk_space();
}

void Workbench::retire() {
    for (Slot& slot : sandboxes_) slot.sandbox.retire();
}

void Workbench::reset() {
    retire();
    sandboxes_.clear();
}

BuildPtr Workbench::build(const Program& program) {
    for (const BuildPtr& build : builds_of_job_)
        if (build->digest == program.digest) return build;
    return builds_of_job_.emplace_back(
        builder_.build(program, [this](const Policy& policy) -> Sandbox& { return slot_for(policy).sandbox; }));
}

Launch Workbench::prepare(const Program& program, const Limits& limits, Policy policy, const std::string& server_key) {
    const BuildPtr held = build(program);
    const Build& built = *held;
    if (built.compile_error)
        throw Error(with_user_paths("a program does not compile:\n" + *built.compile_error, program));
    policy.program_folder = built.entry.folder;
    append(policy.readable, built.toolchain.readable);
    Slot& slot = slot_for(policy, held, server_key);
    Sandbox& sandbox = slot.sandbox;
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
            slot.server};
}

Policy tool_policy() {
    return {.allow_children = true, .scratch_bytes = 8 * gib};
}

}  // namespace gavel
