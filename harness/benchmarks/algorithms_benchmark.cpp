// The bundled solutions' own algorithms, whose cost the start of a process would hide.
#include <benchmark/benchmark.h>

// What the solutions include comes first, so that it stays out of their namespaces.
#include <cstdio>
#include <queue>

// NOLINTBEGIN(bugprone-suspicious-include)
#define main solution_main
namespace a_to_b_bfs {
#include "../../solutions/a-to-b/accepted/bfs.cpp"
}
namespace a_to_b_greedy {
#include "../../solutions/a-to-b/accepted/greedy.cpp"
}
namespace prime_path {
#include "../../solutions/prime-path/accepted/bfs.cpp"
}
#undef main
// NOLINTEND(bugprone-suspicious-include)

namespace {

void prime_path_sieve(benchmark::State& state) {
    for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(prime_path::sieve());
}

void prime_path_graph(benchmark::State& state) {
    for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(prime_path::build_graph());
}

void prime_path_bfs(benchmark::State& state) {
    const prime_path::Graph graph = prime_path::build_graph();
    for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(prime_path::steps_from(graph, 1033));
}

/// From 1 to a power of two, the longest chain of its size.
template <class Solve>
void a_to_b(benchmark::State& state, Solve chain_length) {
    int target = state.range(0);
    for ([[maybe_unused]] auto iteration : state) {
        benchmark::DoNotOptimize(target);
        benchmark::DoNotOptimize(chain_length(1, target));
    }
}

BENCHMARK(prime_path_sieve);
BENCHMARK(prime_path_graph);
BENCHMARK(prime_path_bfs);
BENCHMARK_CAPTURE(a_to_b, bfs, a_to_b_bfs::chain_length)->Arg(1 << 10)->Arg(1 << 20)->Arg(1 << 29);
BENCHMARK_CAPTURE(a_to_b, greedy, a_to_b_greedy::chain_length)->Arg(1 << 10)->Arg(1 << 20)->Arg(1 << 29);

}  // namespace
