#include "spec/descent.hpp"

#include <algorithm>

namespace gavel {
namespace {

using Int = std::int64_t;

constexpr std::size_t batch_size = 8;
constexpr std::size_t batch_bytes = 256 << 10;
/// The oracle's budget cannot end a search that never calls it.
constexpr std::size_t most_idle_work = 128 << 20;
constexpr std::size_t work_per_candidate = 256;

}  // namespace

Descent::Descent(std::string input, const ShrinkOracle& oracle, Check is_legal,
                 std::function<void(const std::string&)> adopt)
    : best_(std::move(input)), oracle_(oracle), is_legal_(std::move(is_legal)), adopt_(std::move(adopt)) {}

std::string Descent::run(const std::function<void(Int)>& passes) {
    constexpr Int least_effort = 8;
    constexpr Int most_effort = 4096;
    adopt_(best_);
    try {
        for (Int effort = least_effort; effort <= most_effort;) {
            const std::size_t before = gains_;
            passes(effort);
            if (gains_ == before) effort *= 8;
        }
    } catch (const ShrinkStop&) {
        return best_;
    }
    return best_;
}

bool Descent::is_worth_trying(const Candidate& candidate) {
    idle_work_ += best_.size() + work_per_candidate;
    if (idle_work_ > most_idle_work) throw ShrinkStop{};
    return candidate && seen_.insert(std::hash<std::string>{}(*candidate)).second &&
           is_smaller_input(*candidate, best_) && is_legal_(*candidate);
}

std::optional<Int> Descent::first(Int from, Int to, const Maker& make) {
    while (from < to) {
        Strings batch;
        std::vector<Int> numbers;
        for (std::size_t bytes = 0; from < to && batch.size() < batch_size && bytes < batch_bytes; ++from) {
            Candidate candidate = make(from);
            if (!is_worth_trying(candidate)) continue;
            bytes += candidate->size();
            batch.push_back(std::move(*candidate));
            numbers.push_back(from);
        }
        if (batch.empty()) break;
        idle_work_ = 0;
        if (const auto failing = oracle_(batch)) {
            // The oracle gave no answer for those after the first that fails.
            for (std::size_t i = *failing + 1; i < batch.size(); ++i) {
                seen_.erase(std::hash<std::string>{}(batch[i]));
            }
            best_ = std::move(batch.at(*failing));
            ++gains_;
            adopt_(best_);
            return numbers[*failing];
        }
    }
    return std::nullopt;
}

void Descent::farthest(Int most, const Maker& make) {
    // Failures are often not monotonic, so the far end and the near end are each tried one by one.
    const Int edge = std::min<Int>(most, batch_size);
    if (first(0, edge, [&](Int i) { return make(most - i); })) return;
    Int reached = 0;
    for (Int beyond = most - edge + 1; beyond - reached > 1;) {
        const Int step = reached + (beyond - reached) / 2;
        (first(0, 1, [&](Int) { return make(step); }) ? reached : beyond) = step;
    }
    const Int near = std::min(edge, most - reached);
    first(0, near, [&](Int i) { return make(reached + near - i); });
}

void Descent::chunks(const std::function<Int()>& size, Int effort, Int ways,
                     const std::function<Candidate(Int, Int, Int)>& make) {
    for (Int length = size(); length > 0 && size() / length <= effort;) {
        for (std::optional<Int> at = 0; at && size() > 0;) {
            const Int pieces = (size() - 1) / length + 1;
            at = first(*at / ways * ways, pieces * ways, [&](Int i) {
                const Int start = i / ways * length;
                return make(start, std::min(length, size() - start), i % ways);
            });
        }
        length = std::min(length <= 4 ? length - 1 : length - length / 2, size());
    }
}

}  // namespace gavel
