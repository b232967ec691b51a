// Inputs for prime-path and prime-route, which share their input format.
#pragma once

#include <cstddef>
#include <cstdio>
#include <string_view>
#include <utility>
#include <vector>

#include "random.hpp"

namespace generator {

// The primes from `lowest` to 9999, written with four digits and joined where they differ in one.
class PrimeGraph {
public:
    explicit PrimeGraph(int lowest) : neighbours_(limit) {
        std::vector<bool> composite(limit);
        for (int number = 2; number < limit; ++number) {
            if (composite[number]) continue;
            for (int multiple = 2 * number; multiple < limit; multiple += number) composite[multiple] = true;
            if (number < lowest) continue;
            primes_.push_back(number);
            for (int place = 1; place < limit; place *= 10) {
                for (int lowered = 1; lowered <= number / place % 10; ++lowered) {
                    const int other = number - lowered * place;
                    if (other < lowest || composite[other]) continue;
                    neighbours_[number].push_back(other);
                    neighbours_[other].push_back(number);
                }
            }
        }
    }

    const std::vector<int>& primes() const { return primes_; }

    std::vector<int> steps_from(int start) const {
        std::vector<int> steps(limit, -1);
        steps[start] = 0;
        std::vector<int> queue = {start};
        for (std::size_t head = 0; head < queue.size(); ++head) {
            const int prime = queue[head];
            for (const int neighbour : neighbours_[prime]) {
                if (steps[neighbour] >= 0) continue;
                steps[neighbour] = steps[prime] + 1;
                queue.push_back(neighbour);
            }
        }
        return steps;
    }

private:
    static constexpr int limit = 10000;
    std::vector<int> primes_;
    std::vector<std::vector<int>> neighbours_;
};

inline constexpr const char* prime_pairs_usage =
    "pairs SEED [KIND [COUNT]]\n"
    "COUNT is 1 to 100, and 100 by default. KIND is one of:\n"
    "  random        any two primes (the default)\n"
    "  same          no steps\n"
    "  adjacent      one step, which raises the first digit by one\n"
    "  ends          from or to the smallest and the largest prime\n"
    "  leading-zero  a leading zero would shorten the route\n"
    "  far           seven steps or more\n"
    "  diameter      eight steps, the most there are";

// The primes that make a pair of this kind with `start`; there may be none.
inline std::vector<int> targets_of_kind(std::string_view kind, int start, const PrimeGraph& graph,
                                        const PrimeGraph& with_zeros) {
    const std::vector<int>& primes = graph.primes();
    if (kind == "random") return primes;
    if (kind == "same") return {start};
    const auto is_end = [&](int prime) { return prime == primes.front() || prime == primes.back(); };
    const auto those = [&](auto wanted) {
        std::vector<int> targets;
        for (const int target : primes) {
            if (wanted(target)) targets.push_back(target);
        }
        return targets;
    };
    if (kind == "adjacent") return those([&](int target) { return target == start + 1000; });
    if (kind == "ends") return those(is_end);
    const std::vector<int> steps = graph.steps_from(start);
    if (kind == "far") return those([&](int target) { return steps[target] >= 7; });
    if (kind == "diameter") return those([&](int target) { return steps[target] == 8; });
    if (kind != "leading-zero") exit_with_usage(prime_pairs_usage);
    const std::vector<int> shortcuts = with_zeros.steps_from(start);
    return those([&](int target) { return shortcuts[target] < steps[target]; });
}

inline void print_prime_pairs(int argc, char** argv) {
    if (argc < 2 || argc > 4) exit_with_usage(prime_pairs_usage);
    Random random(number_argument(argv[1], prime_pairs_usage));
    const std::string_view kind = argc > 2 ? argv[2] : "random";
    const auto count = argc > 3 ? number_argument(argv[3], prime_pairs_usage) : 100;
    if (count < 1 || count > 100) exit_with_usage(prime_pairs_usage);

    const PrimeGraph graph(1000);
    const PrimeGraph with_zeros(2);
    std::vector<std::pair<int, std::vector<int>>> targets_by_start;
    for (const int start : graph.primes()) {
        std::vector<int> targets = targets_of_kind(kind, start, graph, with_zeros);
        if (!targets.empty()) targets_by_start.emplace_back(start, std::move(targets));
    }

    std::printf("%d\n", static_cast<int>(count));
    for (auto left = count; left > 0; --left) {
        auto [start, targets] = random.pick(targets_by_start);
        int target = random.pick(targets);
        if (kind == "ends" && random.coin()) std::swap(start, target);
        std::printf("%d %d\n", start, target);
    }
}

}  // namespace generator
