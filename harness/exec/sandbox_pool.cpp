#include "exec/sandbox_pool.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "toolchain/toolchain.hpp"

namespace gavel {

SandboxPool::Entry& SandboxPool::entry_for(const Policy& policy, const BuildPtr& build, const std::string& server_key) {
    constexpr std::size_t max_sandboxes = 8;
    const auto found = std::ranges::find_if(entries_, [&](const Entry& each) {
        return each.build == build && each.server_key == server_key && each.sandbox.policy() == policy;
    });
    if (found != entries_.end()) {
        entries_.splice(entries_.begin(), entries_, found);
        found->sandbox.set_cancellation(*cancellation_);
        return *found;
    }
    if (entries_.size() == max_sandboxes) entries_.pop_back();
    Entry& entry = entries_.emplace_front(isolation_, policy, *cancellation_);
    entry.build = build;
    entry.server_key = server_key;
    return entry;
}

SandboxSource SandboxPool::compiler_sandboxes() {
    return [this](const Policy& policy) -> Sandbox& { return entry_for(policy).sandbox; };
}

void SandboxPool::begin_job(const Cancellation& cancellation) {
    cancellation_ = &cancellation;
    builds_of_job_.clear();
}

bool SandboxPool::forget_damaged_builds() {
    bool any = false;
    for (const BuildPtr& build : builds_of_job_) {
        if (build->is_intact()) continue;
        builder_.forget(build);
        any = true;
    }
    return any;
}

void SandboxPool::require_disk_space() const {
    // All of the scratch folders are on one disk.
    if (!entries_.empty()) entries_.front().sandbox.require_disk_space();
}

void SandboxPool::retire() {
    for (Entry& entry : entries_) entry.sandbox.retire();
}

void SandboxPool::reset() {
    retire();
    entries_.clear();
}

BuildPtr SandboxPool::build(const Program& program) {
    for (const BuildPtr& build : builds_of_job_)
        if (build->digest == program.digest) return build;
    return builds_of_job_.emplace_back(builder_.build(program, compiler_sandboxes()));
}

Launch SandboxPool::prepare(const ProgramRun& run, Policy policy) {
    const Program& program = *run.program;
    const Limits& limits = run.limits;
    const BuildPtr built = build(program);
    if (built->compile_error)
        throw ProblemError(with_user_paths("a program does not compile:\n" + *built->compile_error, program));
    const bool may_start_processes = policy.allow_children;
    policy.allow_children |= program.is_fork_server;
    policy.program_folder = built->entry.folder;
    append(policy.readable, built->toolchain.readable);
    // A solution may be a copy of the reference, with other limits.
    const std::string server_key =
        program.is_fork_server ? fmt::format("{} {} {}", limits.time.count(), limits.memory_bytes, run.arguments.size())
                               : "";
    Entry& entry = entry_for(policy, built, server_key);
    if (!entry.runner) entry.runner = make_runner(program.is_fork_server);
    Sandbox& sandbox = entry.sandbox;
    sandbox.clear_scratch();

    CommandLine command = run_command(built->language, built->toolchain, program, sandbox.scratch_path(),
                                      sandbox.program_path(), limits.memory_bytes);
    RunRequest request{std::move(command.arguments), std::move(command.environment)};
    append(request.arguments, run.arguments);
    request.limits = {from_seconds(to_seconds(limits.time) * limits.overrun), limits.wall_time(), limits.memory_bytes,
                      limits.output_bytes};
    // Each of a tool's threads would reserve this much.
    request.stack_bytes = policy.allow_children ? std::min(limits.memory_bytes, gib) : limits.memory_bytes;
    return {sandbox, *entry.runner, built->language, std::move(request), run.arguments.size(), may_start_processes};
}

Policy tool_policy() {
    return {.allow_children = true, .scratch_bytes = 8 * gib};
}

}  // namespace gavel
