#include "exec/solution_run.hpp"

#include <algorithm>

#include "exec/instruction_count.hpp"
#include "exec/referee.hpp"
#include "exec/test_files.hpp"

namespace gavel {
namespace {

constexpr std::uint64_t default_output_bytes = 64 * mib;

std::uint64_t output_limit(const Job& job) {
    if (job.limits.output_bytes) return job.limits.output_bytes;
    return std::max(default_output_bytes, job.answer ? 2 * job.answer->size() : 0);
}

Policy policy_for(const Job& job, std::uint64_t output_bytes) {
    if (job.is_tool) return tool_policy();
    // Rounded up, so that tests of different sizes can share a sandbox.
    std::uint64_t files =
        (job.output_file.empty() ? 0 : output_bytes) + (job.input_file.empty() ? 0 : 2 * job.input.size());
    for (const NamedBlob& file : job.files) files += file.content.size();
    return {.allow_children = job.warm,
            .scratch_bytes = default_output_bytes * (1 + (files + default_output_bytes - 1) / default_output_bytes)};
}

Fd run_warm(const Job& job, Launch& launch, Reader& input, const Cancellation& cancellation, Outcome& outcome) {
    std::optional<ForkServer>& server = launch.server;
    if (!server || !server->suits(launch.request.limits, job.arguments.size())) {
        if (server) server->stop();
        server.emplace(launch.sandbox, launch.request, job.arguments.size());
    }
    outcome.run = server->run(job.arguments, job.is_tool, input, cancellation);
    return server->output();
}

Fd run_fresh(const Job& job, Launch& launch, Reader& input, Outcome& outcome) {
    const Fd input_file = sealed_memory_file(input);
    Fd output = make_memory_file();
    launch.request.descriptors = {input_file.get(), output.get()};
    launch.request.output_to_errors = job.keep_errors;
    record_end(job, launch, launch.sandbox.run(launch.request), outcome);
    return output;
}

}  // namespace

Launch prepare_program(const Job& job, Workbench& workbench) {
    Limits limits = job.limits;
    limits.output_bytes = output_limit(job);
    const Policy policy = policy_for(job, limits.output_bytes);
    Launch launch = job.count_instructions ? prepare_counted(*job.program, limits, policy, workbench)
                                           : workbench.prepare(*job.program, limits, policy);
    append(launch.request.arguments, job.arguments);
    for (const NamedBlob& file : job.files) launch.sandbox.put_file(file.name, *file.content.open());
    return launch;
}

void record_end(const Job& job, const Launch& launch, const RunResult& result, Outcome& outcome) {
    outcome.run = result.facts;
    if (job.count_instructions && result.facts.succeeded())
        outcome.run.instructions = counted_instructions(launch, result.facts);
    outcome.heap_exhausted = says_any(result, launch.language.out_of_memory);
    outcome.errors = replace_all(result.errors, launch.sandbox.program_path() + "/", "src/");
}

Fd run_program(const Job& job, Workbench& workbench, Outcome& outcome) {
    Launch launch = prepare_program(job, workbench);
    TextSource text = input_for_solution(job);
    // With a named input file, that takes the whole text and standard input is left empty.
    if (!job.input_file.empty()) launch.sandbox.put_file(job.input_file, text);
    Fd output = job.warm ? run_warm(job, launch, text, workbench.cancellation(), outcome)
                         : run_fresh(job, launch, text, outcome);

    const auto too_long = [&] { return size_of(output.get()) > launch.request.limits.output_bytes; };
    outcome.output_too_long = too_long() || outcome.run.stopped_for == StopReason::output;
    if (!job.output_file.empty()) {
        Fd written = launch.sandbox.open_file(job.output_file);
        output = written ? std::move(written) : make_memory_file();
        outcome.output_too_long |= too_long();
    }
    if (job.keep_files) outcome.files = read_scratch_files(launch.sandbox, ".");
    return output;
}

}  // namespace gavel
