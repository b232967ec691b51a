#include "exec/solution_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>

#include "base/display.hpp"
#include "base/files.hpp"
#include "exec/instruction_count.hpp"
#include "exec/referee.hpp"
#include "exec/test_files.hpp"
#include "toolchain/source_access.hpp"

namespace gavel {
namespace {

constexpr std::uint64_t default_output_bytes = 64 * mib;

std::uint64_t output_limit(const Job& job) {
    if (job.limits.output_bytes) return job.limits.output_bytes;
    return std::max(default_output_bytes, job.answer ? 2 * job.answer->size() : 0);
}

/// What goes in the run's folder. A test's own file wins a clash of names.
std::vector<NamedBlob> files_for(const Job& job, const Language& language) {
    std::vector<NamedBlob> files;
    const Program& program = *job.program;
    for (std::size_t i = 0; job.with_program_files && i < program.files.size(); ++i) {
        const SourceFile& file = program.files[i];
        const bool is_code =
            is_header(file.name) || language.has_extension_of(file.name) || contains(program.sources, file.name);
        const std::string name =
            fs::path(file.name).lexically_relative(fs::path(program.files.front().name).parent_path());
        if (!is_code && is_safe_relative_path(name)) files.push_back({name, file.content});
    }
    append(files, job.files);
    return files;
}

std::uint64_t total_size(const std::vector<NamedBlob>& files) {
    std::uint64_t total = 0;
    for (const NamedBlob& file : files) total += file.content.size();
    return total;
}

/// The size of the files in the run's folder that the judge did not put there.
std::uint64_t bytes_written_to_files(const Job& job, const Launch& launch) {
    const std::vector<NamedBlob> given = files_for(job, launch.language);
    std::uint64_t total = 0;
    for (const std::string& name : launch.sandbox.list_files(".")) {
        if (name == job.input_file || name == job.output_file ||
            std::any_of(given.begin(), given.end(), [&](const NamedBlob& file) { return file.name == name; }))
            continue;
        if (const Fd file = launch.sandbox.open_file(name)) total += size_of(file.get());
    }
    return total;
}

/// The runtime's own statement of the error, or else the last words of a program that chose to end.
std::string cause_of_failure(const Outcome& outcome, const Language& language) {
    constexpr std::size_t max_width = 200;
    std::string cause;
    for (std::size_t i = 0; i < language.error_patterns.size() && cause.empty(); ++i)
        cause = last_match(language.error_patterns[i], outcome.errors);
    const std::string_view said = trim(outcome.errors);
    if (cause.empty() && (!outcome.run.signal || outcome.run.signal == SIGABRT))
        cause = said.substr(said.rfind('\n') + 1);
    return cut_to_width(printable(join(split_words(cause), " ")), max_width);
}

Policy policy_for(const Job& job, std::uint64_t output_bytes, std::uint64_t given_bytes) {
    if (job.is_tool) return tool_policy();
    // Rounded up, so that tests of different sizes can share a sandbox.
    const std::uint64_t files = given_bytes + (job.output_file.empty() ? 0 : output_bytes) +
                                (job.input_file.empty() ? 0 : 2 * job.input.size());
    return {.allow_children = job.warm,
            .scratch_bytes = default_output_bytes * (1 + (files + default_output_bytes - 1) / default_output_bytes),
            .read_only_scratch = !job.limits.may_write_files && job.output_file.empty()};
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
    launch.request.output_through_pipe = job.program->reopens_output;
    record_end(job, launch, launch.sandbox.run(launch.request), outcome);
    return output;
}

}  // namespace

Launch prepare_program(const Job& job, Workbench& workbench) {
    Limits limits = job.limits;
    limits.output_bytes = output_limit(job);
    const std::vector<NamedBlob> files = files_for(job, workbench.build(*job.program)->language);
    const Policy policy = policy_for(job, limits.output_bytes, total_size(files));
    // A solution may be a copy of the reference, with other limits.
    const std::string server_key =
        job.warm ? fmt::format("{} {} {}", limits.time.count(), limits.memory_bytes, job.arguments.size()) : "";
    Launch launch = job.count_instructions ? prepare_counted(*job.program, limits, policy, workbench)
                                           : workbench.prepare(*job.program, limits, policy, server_key);
    append(launch.request.arguments, job.arguments);
    for (const NamedBlob& file : files) launch.sandbox.put_file(file.name, *file.content.open());
    return launch;
}

void record_end(const Job& job, const Launch& launch, const RunResult& result, Outcome& outcome) {
    outcome.run = result.facts;
    if (job.count_instructions && result.facts.succeeded())
        outcome.run.instructions = counted_instructions(launch, result.facts);
    outcome.errors = errors_of(result, launch, *job.program);
    outcome.thread_crashed =
        result.facts.succeeded() && contains_any(result.errors, launch.language.thread_crash_marks);
    if (result.facts.succeeded() && !outcome.thread_crashed) return;
    outcome.heap_exhausted = contains_any(result.errors, launch.language.out_of_memory);
    outcome.cause = cause_of_failure(outcome, launch.language);
}

Fd run_program(const Job& job, Workbench& workbench, Outcome& outcome) {
    Launch launch = prepare_program(job, workbench);
    TextSource text = input_for_solution(job);
    // With a named input file, that takes the whole text and standard input is left empty.
    if (!job.input_file.empty()) launch.sandbox.put_file(job.input_file, text);
    Fd output = job.warm ? run_warm(job, launch, text, workbench.cancellation(), outcome)
                         : run_fresh(job, launch, text, outcome);

    const std::uint64_t other_output =
        job.limits.counts_all_output
            ? outcome.run.error_bytes + (job.count_instructions ? 0 : bytes_written_to_files(job, launch))
            : 0;
    const auto too_long = [&] { return size_of(output.get()) + other_output > launch.request.limits.output_bytes; };
    outcome.output_too_long = too_long() || outcome.run.stopped_for == StopReason::output;
    if (!job.output_file.empty()) {
        Fd written = launch.sandbox.open_file(job.output_file);
        output = written ? std::move(written) : make_memory_file();
        outcome.output_too_long |= too_long();
    }
    if (job.keep_files) outcome.files = read_scratch_files(launch.sandbox, ".", workbench.cache());
    return output;
}

}  // namespace gavel
