#include "spec/coverage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace gavel {

void BoundCoverage::walk(const SpecBlock& block, const Instance& instance) {
    auto datum = instance.begin();
    for (const SpecLine& line : block) {
        for (const SpecItem& item : line) {
            for (const Instance& round : datum->rounds) walk(item.body, round);
            if (item.kind == SpecItem::Kind::scalar || item.kind == SpecItem::Kind::array ||
                item.kind == SpecItem::Kind::matrix)
                note(item, *datum);
            if (item.slot) variables_[*item.slot] = datum->numbers.front();
            ++datum;
        }
    }
}

void BoundCoverage::note(const SpecItem& item, const Datum& datum) {
    const bool is_word = item.domain.kind == Domain::Kind::word;
    const auto low = evaluate(item.domain.low, variables_), high = evaluate(item.domain.high, variables_);
    if ((!is_word && item.domain.kind != Domain::Kind::integer) || !low || !high) return;
    Reached& reached = reached_[item.offset];
    reached.name = is_word ? "the length of " + item.name : item.name;
    // Near a large bound is as good as on it, and other bounds may forbid the bound itself.
    const auto is_near = [](double value, double bound) { return std::abs(value - bound) <= std::abs(bound) / 1000; };
    const auto see = [&](std::int64_t value) {
        reached.low |= is_near(value, *low);
        reached.high |= is_near(value, *high);
        reached.least = std::min(reached.least, value);
        reached.most = std::max(reached.most, value);
        reached.lowest_bound = std::min(reached.lowest_bound, *low);
        reached.highest_bound = std::max(reached.highest_bound, *high);
    };
    for (const std::int64_t value : datum.numbers) see(value);
    for (const std::string& word : datum.words) see(std::ssize(word));
}

Strings BoundCoverage::unreached() const {
    Strings gaps;
    for (const auto& [offset, reached] : reached_) {
        if (!reached.low && reached.least > reached.lowest_bound)
            gaps.push_back(
                fmt::format("{} is at least {}, but may be {}", reached.name, reached.least, reached.lowest_bound));
        if (!reached.high && reached.most < reached.highest_bound)
            gaps.push_back(
                fmt::format("{} is at most {}, but may be {}", reached.name, reached.most, reached.highest_bound));
    }
    return gaps;
}

}  // namespace gavel
