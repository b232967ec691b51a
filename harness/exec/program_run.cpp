#include "exec/program_run.hpp"

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include <fcntl.h>
#include "base/display.hpp"
#include "base/files.hpp"
#include "exec/profilers.hpp"
#include "model/verdict.hpp"
#include "toolchain/source_access.hpp"

namespace gavel {
namespace {

constexpr std::uint64_t default_output_bytes = 64 * mib;
constexpr const char* profile_name = "gavel.cachegrind";

/// What goes in the run's folder. A test's own file wins a clash of names.
std::vector<NamedBlob> files_for(const ProgramRun& run, const Language& language) {
    if (!run.sees_own_files) return run.files;
    std::vector<NamedBlob> files;
    const Program& program = *run.program;
    for (const SourceFile& file : program.files) {
        const bool is_code =
            is_header(file.name) || language.has_extension_of(file.name) || contains(program.sources, file.name);
        const fs::path main_folder = fs::path(program.files.front().name).parent_path();
        const std::string name = fs::path(file.name).lexically_relative(main_folder);
        if (!is_code && is_safe_relative_path(name)) files.push_back({name, file.content});
    }
    append(files, run.files);
    return files;
}

void put_files(const std::vector<NamedBlob>& files, Sandbox& sandbox) {
    for (const NamedBlob& file : files) sandbox.put_file(file.name, *file.content.open());
}

/// The size of the files in the run's folder that the judge did not put there.
std::uint64_t bytes_written_to_files(const TestJob& job, const Launch& launch) {
    const std::vector<NamedBlob> given = files_for(job.run, launch.language);
    std::uint64_t total = 0;
    for (const std::string& name : launch.sandbox.list_files(".")) {
        if (name == job.input_file || name == job.output_file || std::ranges::count(given, name, &NamedBlob::name))
            continue;
        if (const Fd file = launch.sandbox.open_file(name)) total += size_of(file.get());
    }
    return total;
}

/// The runtime's own statement of the error, or else the last words of a program that chose to end.
std::string cause_of_failure(const Outcome& outcome, const Language& language) {
    constexpr std::size_t max_width = 200;
    const std::string_view said = trim(outcome.errors);
    std::string cause;
    for (const std::string& pattern : language.error_patterns)
        if (cause.empty() && !said.empty()) cause = last_match(pattern, outcome.errors);
    if (cause.empty() && (!outcome.run.signal || outcome.run.signal == SIGABRT))
        cause = said.substr(said.rfind('\n') + 1);
    return cut_to_width(printable(join(split_words(cause), " ")), max_width);
}

Policy solution_policy(const TestJob& job, std::uint64_t output_bytes, const std::vector<NamedBlob>& given) {
    std::uint64_t bytes = job.output_file.empty() ? 0 : output_bytes;
    if (!job.input_file.empty()) bytes += 2 * job.data.input.size();
    for (const NamedBlob& file : given) bytes += file.content.size();
    // Rounded up, so that tests of different sizes can share a sandbox.
    const std::uint64_t steps = 1 + (bytes + default_output_bytes - 1) / default_output_bytes;
    return {.scratch_bytes = default_output_bytes * steps,
            .read_only_scratch = !job.run.limits.may_write_files && job.output_file.empty()};
}

/// A virtual machine may offer a counter that never counts, and a hybrid processor one that counts on some cores only.
bool processor_counts_instructions() {
    if (is_folder("/sys/bus/event_source/devices/cpu_atom")) return false;
    perf_event_attr event{};
    event.size = sizeof event;
    event.type = PERF_TYPE_HARDWARE;
    event.config = PERF_COUNT_HW_INSTRUCTIONS;
    event.exclude_kernel = event.exclude_hv = 1;
    const Fd counter(::syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC));
    std::uint64_t count = 0;
    return counter && ::read(counter.get(), &count, sizeof count) == sizeof count && count > 0;
}

/// The run's instructions are counted: by the processor where the kernel allows that, and else under valgrind.
Launch prepare_counted(const ProgramRun& run, Policy policy, bool may_use_processor, SandboxPool& sandboxes) {
    static const bool has_counter = processor_counts_instructions();
    if (has_counter && may_use_processor) {
        policy.counter = Counter::instructions;
        return sandboxes.prepare(run, std::move(policy));
    }
    const Toolchain valgrind = find_valgrind("counting instructions without hardware counters");
    append(policy.readable, valgrind.readable);
    // Distributions start it through a shell script.
    policy.allow_children = true;
    policy.read_only_scratch = false;
    Launch launch = sandboxes.prepare(run, std::move(policy));
    Strings& arguments = launch.request.arguments;
    arguments.insert(arguments.begin(),
                     {valgrind.tools.at("valgrind"), "-q", "--tool=cachegrind", "--cache-sim=no", "--vgdb=no",
                      "--main-stacksize=" + std::to_string(launch.request.stack_bytes),
                      "--cachegrind-out-file=" + launch.sandbox.scratch_path() + "/" + profile_name});
    return launch;
}

std::uint64_t instructions_under_valgrind(const Sandbox& sandbox) {
    const Fd file = sandbox.open_file(profile_name);
    const std::string profile = file ? read_all(file) : "";
    const std::size_t at = profile.rfind("\nsummary:");
    const Strings words = split_words(at == std::string::npos ? "" : profile.substr(at));
    if (words.size() < 2 || !to_integer(words[1]))
        throw MachineError("valgrind left no count of instructions", "use --metric cpu");
    return *to_integer(words[1]);
}

}  // namespace

Launch prepare_solution(const TestJob& job, SandboxPool& sandboxes) {
    ProgramRun run = job.run;
    std::uint64_t& output_bytes = run.limits.output_bytes;
    if (!output_bytes) output_bytes = std::max(default_output_bytes, job.data.answer ? 2 * job.data.answer->size() : 0);
    const std::vector<NamedBlob> files = files_for(run, sandboxes.build(*run.program)->language);
    const Policy policy = solution_policy(job, output_bytes, files);
    Launch launch = job.measure == TestJob::Measure::time ? sandboxes.prepare(run, policy)
                    : job.measure == TestJob::Measure::profile
                        ? prepare_profiled(run, policy, sandboxes)
                        : prepare_counted(run, policy, job.measure == TestJob::Measure::instructions, sandboxes);
    put_files(files, launch.sandbox);
    return launch;
}

void record_end(const Program& program, const Launch& launch, const RunResult& result, Outcome& outcome) {
    const bool succeeded = result.facts.succeeded();
    outcome.run = result.facts;
    outcome.errors = errors_of(result, launch, program);
    outcome.thread_crashed = succeeded && contains_any(result.errors, launch.language.thread_crash_marks);
    if (succeeded && !outcome.thread_crashed) return;
    outcome.heap_exhausted = contains_any(result.errors, launch.language.out_of_memory);
    outcome.cause = cause_of_failure(outcome, launch.language);
}

void record_end(const TestJob& job, const Launch& launch, const RunResult& result, Outcome& outcome) {
    record_end(*job.run.program, launch, result, outcome);
    if (job.measure == TestJob::Measure::profile)
        outcome.profile = read_profile(*job.run.program, launch);
    else if (job.measure != TestJob::Measure::time && result.facts.succeeded() &&
             launch.sandbox.policy().counter != Counter::instructions)
        outcome.run.instructions = instructions_under_valgrind(launch.sandbox);
}

Fd run_solution(const TestJob& job, SandboxPool& sandboxes, Outcome& outcome) {
    Launch launch = prepare_solution(job, sandboxes);
    launch.request.output_through_pipe = job.run.program->reopens_output;
    TextSource text(job.data.input, job.data.line_ends);
    // With a named input file, that takes the whole text and standard input is left empty.
    if (!job.input_file.empty()) launch.sandbox.put_file(job.input_file, text);
    auto [result, output, coverage] = launch.runner.run(launch, text);
    record_end(job, launch, result, outcome);
    outcome.coverage = std::move(coverage);

    std::uint64_t other_output = 0;
    if (job.run.limits.counts_all_output)
        other_output =
            outcome.run.error_bytes + (job.measure != TestJob::Measure::time ? 0 : bytes_written_to_files(job, launch));
    const auto is_too_long = [&](const Fd& file) {
        return size_of(file.get()) + other_output > launch.request.limits.output_bytes;
    };
    outcome.output_too_long = is_too_long(output) || outcome.run.stopped_for == StopReason::output;
    if (job.output_file.empty()) return std::move(output);
    Fd written = launch.sandbox.open_file(job.output_file);
    if (!written) return make_memory_file();
    outcome.output_too_long |= is_too_long(written);
    return written;
}

void run_capture_job(const CaptureJob& job, SandboxPool& sandboxes, Outcome& outcome) {
    Launch launch = prepare_solution(job.test, sandboxes);
    const Fd input = sealed_memory_file(*job.test.data.input.open()), output = make_memory_file(),
             errors = make_memory_file();
    // A program may open /dev/stdout or /dev/stderr again, at the start of the file.
    for (const Fd* file : {&output, &errors}) ::fcntl(file->get(), F_SETFL, O_APPEND);
    RunRequest& request = launch.request;
    request.limits.wall = job.wall_time;
    request.descriptors = {input.get(), output.get(), job.merges_errors ? output.get() : errors.get()};
    request.has_errors_descriptor = true;
    request.output_through_pipe = job.test.run.program->reopens_output && !job.merges_errors;
    RunResult result = launch.sandbox.run(request);
    std::uint64_t room = request.limits.output_bytes;
    result.errors = read_all(errors, room);
    record_end(*job.test.run.program, launch, result, outcome);
    outcome.output = Blob::from_bytes(read_all(output, room));
    outcome.output_too_long =
        std::max(size_of(output.get()), size_of(errors.get())) > room || result.facts.stopped_for == StopReason::output;
    for (const std::string& name : job.wanted_files) {
        const Fd file = launch.sandbox.open_file(fs::path(name).lexically_normal());
        if (!file) continue;
        const std::uint64_t size = size_of(file.get());
        outcome.output_too_long |= size > room;
        if (size > room) continue;
        room -= size;
        outcome.files.push_back({name, Blob::from_bytes(read_all(file))});
    }
}

void run_tool_job(const ToolJob& job, SandboxPool& sandboxes, Outcome& outcome) {
    Launch launch = sandboxes.prepare(job.run, tool_policy());
    put_files(files_for(job.run, launch.language), launch.sandbox);
    launch.request.output_through_pipe = job.run.program->reopens_output;
    launch.request.output_to_errors = job.keep == ToolJob::Keep::messages;
    TextSource text(job.input, job.line_ends);
    auto [result, output, coverage] = launch.runner.run(launch, text);
    record_end(*job.run.program, launch, result, outcome);
    outcome.output_too_long =
        size_of(output.get()) > job.run.limits.output_bytes || outcome.run.stopped_for == StopReason::output;
    if (is_failure(verdict_of(outcome, job.run.limits))) return;
    Cache& cache = sandboxes.builder().cache();
    if (job.keep == ToolJob::Keep::output) outcome.output = keep_file(std::move(output), cache);
    if (job.keep == ToolJob::Keep::files) outcome.files = read_scratch_files(launch.sandbox, ".", cache);
}

std::string errors_of(const RunResult& result, const Launch& launch, const Program& program) {
    std::string errors = result.errors;
    if (errors.empty()) return errors;
    for (const SourceFile& file : program.files)
        errors = replace_all(errors, launch.sandbox.program_path() + "/" + file.name, "src/" + file.name);
    return errors;
}

Blob keep_file(Fd file, Cache& cache) {
    constexpr std::uint64_t max_bytes_in_memory = 16 * kib;
    const std::uint64_t size = size_of(file.get());
    if (size <= max_bytes_in_memory) return Blob::from_bytes(read_all(file));
    return cache.spill(Blob::from_range(std::make_shared<const Fd>(std::move(file)), 0, size));
}

std::vector<NamedBlob> read_scratch_files(const Sandbox& sandbox, const std::string& folder, Cache& cache) {
    std::vector<NamedBlob> files;
    for (const std::string& name : sandbox.list_files(folder))
        if (Fd file = sandbox.open_file(folder + "/" + name))
            files.push_back({name, keep_file(std::move(file), cache)});
    return files;
}

}  // namespace gavel
