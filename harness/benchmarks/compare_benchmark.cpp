#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <random>

#include "base/decoding.hpp"
#include "check/compare.hpp"

namespace gavel {
namespace {

constexpr int many = 500'000;

/// The same numbers on every call, each written with `format`.
std::string numbers(int count, const char* format) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> draw(-1000, 1000);
    std::string text;
    for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(format), draw(random));
    return text;
}

void comparing(benchmark::State& state, const char* name, int count, const char* output_format,
               const char* answer_format) {
    const Comparator comparator = value_or_throw(parse_comparator(name));
    const std::string output = numbers(count, output_format);
    const std::string answer = numbers(count, answer_format);
    for ([[maybe_unused]] auto iteration : state) {
        MemoryReader output_reader(output);
        MemoryReader answer_reader(answer);
        if (compare(comparator, output_reader, answer_reader).decision != CheckResult::Decision::accepted) {
            state.SkipWithError("a right output was rejected");
            break;
        }
    }
    state.SetBytesProcessed(state.iterations() * std::ssize(answer));
}

void decoding(benchmark::State& state, int count, const char* format) {
    const std::string text = numbers(count, format);
    char buffer[1 << 16];
    for ([[maybe_unused]] auto iteration : state) {
        MemoryReader source(text);
        const auto reader = decoding_reader(source);
        while (reader->read(buffer, sizeof buffer) > 0) benchmark::ClobberMemory();
    }
    state.SetBytesProcessed(state.iterations() * std::ssize(text));
}

BENCHMARK_CAPTURE(comparing, tiny, "tokens", 1, "{:.0f}\n", "{:.0f}\n");
BENCHMARK_CAPTURE(comparing, identical, "tokens", many, "{:.6f}\n", "{:.6f}\n");
BENCHMARK_CAPTURE(comparing, spacing, "tokens", many, "{:.6f} \n", "{:.6f}\n");
BENCHMARK_CAPTURE(comparing, letter_case, "nocase", many, "{:e}\n", "{:E}\n");
BENCHMARK_CAPTURE(comparing, exact_crlf, "exact", many, "{:.6f}\r\n", "{:.6f}\n");
BENCHMARK_CAPTURE(comparing, tolerance, "float:1e-6", many, "{:.6f}\n", "{:.9f}\n");
BENCHMARK_CAPTURE(comparing, unordered, "unordered", many, "{:.6f}\n", "{:.6f}\n");
BENCHMARK_CAPTURE(decoding, tiny, 1, "{:.0f}\n");
BENCHMARK_CAPTURE(decoding, lf, many, "{:.6f}\n");
BENCHMARK_CAPTURE(decoding, crlf, many, "{:.6f}\r\n");

}  // namespace
}  // namespace gavel
