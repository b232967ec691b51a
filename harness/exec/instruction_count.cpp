#include "exec/instruction_count.hpp"

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace gavel {
namespace {

constexpr const char* profile_name = "gavel.cachegrind";

/// A virtual machine may offer a counter that never counts.
bool processor_counts_instructions() {
    perf_event_attr event{};
    event.size = sizeof event;
    event.type = PERF_TYPE_HARDWARE;
    event.config = PERF_COUNT_HW_INSTRUCTIONS;
    event.exclude_kernel = event.exclude_hv = 1;
    const Fd counter(::syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC));
    std::uint64_t count = 0;
    return counter && ::read(counter.get(), &count, sizeof count) == sizeof count && count > 0;
}

}  // namespace

Launch prepare_counted(const Program& program, const Limits& limits, Policy policy, Workbench& workbench) {
    if (processor_counts_instructions()) {
        policy.counter = Counter::instructions;
        return workbench.prepare(program, limits, std::move(policy));
    }
    const Toolchain valgrind =
        value_or_throw(find_toolchain({.name = "valgrind",
                                       .title = "counting instructions without hardware counters",
                                       .package = "valgrind",
                                       .needs = {"valgrind"}}));
    append(policy.readable, valgrind.readable);
    // Distributions start it through a shell script.
    policy.allow_children = true;
    policy.read_only_scratch = false;
    Launch launch = workbench.prepare(program, limits, std::move(policy));
    Strings& arguments = launch.request.arguments;
    arguments.insert(arguments.begin(),
                     {valgrind.tools.at("valgrind"), "-q", "--tool=cachegrind", "--cache-sim=no", "--vgdb=no",
                      "--main-stacksize=" + std::to_string(launch.request.stack_bytes),
                      "--cachegrind-out-file=" + launch.sandbox.scratch_path() + "/" + profile_name});
    return launch;
}

std::uint64_t counted_instructions(const Launch& launch, const ProcessFacts& facts) {
    if (launch.sandbox.policy().counter == Counter::instructions) return facts.instructions;
    const Fd file = launch.sandbox.open_file(profile_name);
    const std::string profile = file ? read_all(file) : "";
    const std::size_t at = profile.rfind("\nsummary:");
    const Strings words = split_words(at == std::string::npos ? "" : profile.substr(at));
    if (words.size() < 2 || !to_integer(words[1]))
        throw Error("valgrind left no count of instructions", "use --metric cpu");
    return *to_integer(words[1]);
}

}  // namespace gavel
