#include "spec/analyse.hpp"

#include "spec/forecast.hpp"
#include "spec/limits.hpp"
#include "spec/primes.hpp"

namespace gavel {
namespace {

/// Narrowing only helps generation, so it is skipped in a spec that is intricate enough to make it slow.
constexpr std::int64_t most_work = 5'000'000;
constexpr int narrowing_steps = 200;

void mark_variables(const Expression& expression, std::vector<bool>& marks) {
    if (expression.kind == Expression::Kind::variable) marks[expression.value] = true;
    for (const Expression& operand : expression.operands) mark_variables(operand, marks);
}

/// Goes backwards, since a name is used only after it is made.
void mark_roles(SpecBlock& block, std::vector<bool>& sizes, std::vector<bool>& used) {
    for (auto line = block.rbegin(); line != block.rend(); ++line) {
        for (auto item = line->rbegin(); item != line->rend(); ++item) {
            for (const SumBound& sum : item->sums) {
                for (const Expression* part : {&sum.term, &sum.most}) mark_variables(*part, used);
            }
            mark_roles(item->body, sizes, used);
            item->is_size = item->slot && sizes[*item->slot];
            item->is_used = item->slot && (item->is_size || used[*item->slot]);
            const bool bounds_size = item->is_size || item->domain.kind == Domain::Kind::word;
            for (const Expression* part : {&item->count, &item->width}) mark_variables(*part, sizes);
            for (const Expression* part : {&item->domain.low, &item->domain.high}) {
                mark_variables(*part, bounds_size ? sizes : used);
            }
        }
    }
}

class Analyser {
public:
    Analyser(std::size_t slots, const SpecScanner& scanner) : forecast_(slots), scanner_(scanner) {}

    void narrow(SpecBlock& block) {
        for (std::size_t line = 0; line < block.size(); ++line) {
            for (std::size_t i = 0; i < block[line].size() && forecast_.work() < most_work; ++i) {
                SpecItem& item = block[line][i];
                if (item.is_used) narrow_variable(item, block, {line, i + 1});
                if (item.domain.kind == Domain::Kind::prime && item.order != SpecItem::Order::any) count_primes(item);
                narrow(item.body);
            }
        }
    }

    void check(const SpecBlock& block, std::size_t slots) const {
        Forecast forecast(slots);
        std::int64_t total = 0;
        for (const SpecLine& line : block) {
            for (const SpecItem& item : line) {
                const auto values = forecast.least_values(item);
                if (const SpecItem* culprit = forecast.overflowing()) {
                    scanner_.fail(culprit->offset,
                                  "a bound of " + culprit->name + " overflows 64 bits or divides by zero",
                                  "narrow the ranges of the names that it uses");
                }
                if (!values) {
                    const Forecast::Obstacle& obstacle = forecast.obstacle();
                    scanner_.fail(obstacle.item->offset,
                                  "nothing is legal for " + obstacle.item->name + ": " + obstacle.reason,
                                  "check its bounds, and those of the names that it uses");
                }
                total += *values;
                if (total <= max_input_values) continue;
                scanner_.fail(item.offset,
                              "every input is larger than the limit of " + count_of(max_input_values, "value"),
                              "lower the size of " + item.name);
            }
        }
    }

private:
    void narrow_variable(SpecItem& item, const SpecBlock& block, SpecPlace next) {
        if (!forecast_.least_values(item)) return;
        const Interval range = forecast_.assumed(*item.slot);
        const auto allowed = allowed_part(range, narrowing_steps, [&](Interval part) {
            forecast_.assume(*item.slot, part);
            return forecast_.least_values(block, next).has_value();
        });
        item.reach = allowed.value_or(range);
        forecast_.assume(*item.slot, item.reach);
    }

    void count_primes(SpecItem& item) {
        const Interval range{std::max<std::int64_t>(forecast_.span(item.domain.low).low, 2),
                             forecast_.span(item.domain.high).high};
        if (range.low > range.high) return;
        // Above 32 bits the sieve leaves numbers that need a test each.
        const __int128_t effort = __int128_t{range.high - range.low} * (range.high >> 32 ? 20 : 1);
        if (effort > sieving_left_) return;
        sieving_left_ -= static_cast<std::int64_t>(effort);
        item.most_distinct = std::ssize(primes_in(range));
    }

    Forecast forecast_;
    const SpecScanner& scanner_;
    std::int64_t sieving_left_ = 20'000'000;
};

}  // namespace

void analyse_spec(Spec& spec, const SpecScanner& scanner) {
    std::vector<bool> sizes(spec.slots), used(spec.slots);
    mark_roles(spec.lines, sizes, used);
    Analyser analyser(spec.slots, scanner);
    // Before narrowing too, since the cause is plainer there.
    analyser.check(spec.lines, spec.slots);
    analyser.narrow(spec.lines);
    analyser.check(spec.lines, spec.slots);
}

}  // namespace gavel
