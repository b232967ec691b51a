#include <benchmark/benchmark.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/units.hpp"
#include "sandbox/sandbox.hpp"

namespace gavel {
namespace {

constexpr const char* program = "/bin/true";

bool spawn_and_wait() {
    // vfork is the floor that the sandbox is measured against.
    const pid_t child = ::vfork();  // NOLINT(clang-analyzer-security.insecureAPI.vfork)
    if (child == 0) {
        ::execle(program, program, nullptr, nullptr);
        ::_exit(127);
    }
    int status = 0;
    return child > 0 && ::waitpid(child, &status, 0) == child && status == 0;
}

void bare_spawn(benchmark::State& state) {
    while (state.KeepRunning())
        if (!spawn_and_wait()) state.SkipWithError("the program failed");
}

/// What each test costs once its sandbox exists: an empty scratch folder, fresh streams and the run.
void sandboxed_run(benchmark::State& state, Tier tier) {
    Isolation isolation(tier);
    if (const auto fault = probe_isolation(isolation)) return state.SkipWithError(fault->message.c_str());
    const Cancellation never;
    Sandbox sandbox(isolation, {}, never);
    const std::chrono::seconds patience(10);
    while (state.KeepRunning()) {
        sandbox.clear_scratch();
        MemoryReader text("1 2\n");
        const Fd input = sealed_memory_file(text), output = make_memory_file();
        const RunResult result = sandbox.run({.arguments = {program},
                                              .limits = {patience, patience, 256 * mib, mib},
                                              .descriptors = {input.get(), output.get()}});
        if (!result.facts.succeeded()) state.SkipWithError("the program failed");
    }
}

// The work is done in other processes, so only real time means anything.
BENCHMARK(bare_spawn)->UseRealTime()->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(sandboxed_run, none, Tier::none)->UseRealTime()->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(sandboxed_run, landlock, Tier::landlock)->UseRealTime()->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(sandboxed_run, namespaces, Tier::namespaces)->UseRealTime()->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace gavel
