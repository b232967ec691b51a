#include "spec/generator.hpp"

#include "spec/limits.hpp"
#include "spec/scanner.hpp"
#include "spec/shapes.hpp"
#include "spec/write.hpp"

namespace gavel {
namespace {

using Kind = SpecItem::Kind;
using Wide = __int128_t;

constexpr std::int64_t most_wasted_work = 10'000'000;
constexpr int tries_per_round = 20;

}  // namespace

InputGenerator::InputGenerator(const Spec& spec, std::uint64_t seed, const InputPlan& plan)
    : spec_(spec),
      plan_(plan),
      sampler_(seed, plan.style),
      forecast_(spec.slots),
      variables_(spec.slots),
      stuck_at_(&spec.lines.front().front()) {}

SizedInput InputGenerator::make() {
    std::vector<Allowance> none;
    const std::int64_t least = forecast_.least_values(spec_.lines).value_or(0);
    const std::int64_t budget =
        plan_.budget > max_input_values ? 4 * Forecast::countless : std::min(least + plan_.budget, max_input_values);
    if (!attempt(spec_.lines, budget, none, INT32_MAX)) give_up();
    return {std::move(text_), largest_.first, largest_.second ? largest_.second->name : ""};
}

std::int64_t InputGenerator::compute(const SpecItem& item, const Expression& expression) const {
    if (const auto value = evaluate(expression, variables_)) return *value;
    throw spec_error(spec_.text, item.offset, "a bound of " + item.name + " overflows 64 bits or divides by zero",
                     "narrow the ranges of the names that it uses");
}

void InputGenerator::spend(const SpecItem& item, Wide values) {
    if (values > max_input_values - values_) {
        throw spec_error(spec_.text, item.offset,
                         "the input would be larger than the limit of " + count_of(max_input_values, "value"),
                         "lower the sizes, or bound their total as in repeat T sum(n)<=2e5");
    }
    values_ += static_cast<std::int64_t>(values);
}

bool InputGenerator::stuck(const SpecItem& item) {
    stuck_at_ = &item;
    return false;
}

void InputGenerator::give_up() const {
    throw spec_error(
        spec_.text, stuck_at_->offset,
        "no legal input was found: every choice of " + stuck_at_->name + " left a range empty or too large",
        "check the bounds, or narrow the earlier ranges to values that can be completed");
}

bool InputGenerator::attempt(const SpecBlock& block, std::int64_t budget, std::vector<Allowance>& allowances,
                             int tries) {
    const std::size_t bytes = text_.size();
    const std::int64_t values = values_;
    const auto largest = largest_;
    for (; tries > 0; --tries) {
        const std::int64_t work = forecast_.work();
        if (make_block({block, values + budget, allowances})) return true;
        wasted_ += 50 + forecast_.work() - work + 4 * (values_ - values);
        if (wasted_ > most_wasted_work) give_up();
        text_.resize(bytes);
        values_ = values;
        largest_ = largest;
        // The same sizes would only fail again.
        if (tries % 8 == 0) plan_.sizes = InputPlan::Sizes::any;
    }
    return false;
}

bool InputGenerator::make_block(Frame frame) {
    for (std::size_t line = 0; line < frame.block.size(); ++line) {
        const SpecLine& items = frame.block[line];
        for (std::size_t i = 0; i < items.size(); ++i) {
            frame.next = {line, i + 1};
            if (!make_item(items[i], frame)) return false;
        }
        if (!plan_.dry && !makes_own_lines(items.front())) text_ += '\n';
    }
    return true;
}

bool InputGenerator::make_item(const SpecItem& item, Frame& frame) {
    const Interval range{compute(item, item.domain.low), compute(item, item.domain.high)};
    const std::int64_t count = item.kind == Kind::scalar ? 1 : compute(item, item.count);
    const std::int64_t width = compute(item, item.width);
    const auto least = forecast_.least_values(item);
    if (!least) return stuck(item);
    if (item.kind == Kind::repeat) return make_rounds(item, count, frame);
    spend(item, *least);
    const std::int64_t tokens = item.kind == Kind::matrix ? count * width : count;
    if (item.is_used) {
        if (!make_variable(item, forecast_.assumed(*item.slot), frame)) return stuck(item);
    } else if (item.domain.kind == Domain::Kind::word) {
        make_words(item, {std::max<std::int64_t>(range.low, 0), range.high}, tokens, frame);
    } else if (plan_.dry) {
        return true;
    } else if (item.kind == Kind::scalar) {
        datum_.numbers.assign(1, sampler_.scalar(item.domain, range));
    } else if (item.kind == Kind::parents) {
        datum_.numbers = random_parents(sampler_.random(), count);
    } else if (item.kind == Kind::tree || item.kind == Kind::graph) {
        make_edges(item, range, count, item.kind == Kind::tree ? count - 1 : width);
    } else if (!sampler_.fill(datum_.numbers, item, range, tokens)) {
        wasted_ += 1000 + 40 * tokens;
        return stuck(item);
    }
    if (!plan_.dry) write_item(text_, item, datum_, variables_);
    return true;
}

std::int64_t InputGenerator::spare_values(const Frame& frame) {
    const std::int64_t later = forecast_.least_values(frame.block, frame.next).value_or(0);
    return std::max<std::int64_t>(frame.deadline - values_ - later, 0);
}

void InputGenerator::make_words(const SpecItem& item, Interval lengths, std::int64_t count, Frame& frame) {
    datum_.words.clear();
    if (count == 0) return;
    const std::int64_t paid = std::max<std::int64_t>(lengths.low, 1);
    if (lengths.low < lengths.high) lengths.high = std::min(lengths.high, paid + spare_values(frame) / count);
    if (plan_.dry)
        return spend(item, Wide{count} * std::max<std::int64_t>(std::min(lengths.high, plan_.size_cap) - paid, 0));
    // The rows of a grid are drawn as one text, so that they share a pattern.
    const bool is_grid = lengths.low == lengths.high;
    const std::string cells = is_grid ? sampler_.letters(item.domain.alphabet, count * lengths.low) : "";
    for (std::int64_t i = 0; i < count; ++i) {
        const std::int64_t length = is_grid ? lengths.low : propose_size(lengths);
        spend(item, std::max<std::int64_t>(length - paid, 0));
        datum_.words.push_back(is_grid ? cells.substr(i * length, length)
                                       : sampler_.letters(item.domain.alphabet, length));
        if (!is_grid && length > largest_.first) largest_ = {length, &item};
    }
}

void InputGenerator::make_edges(const SpecItem& item, Interval weights, std::int64_t vertices, std::int64_t count) {
    const bool shuffled = !sampler_.is_hunting() || !sampler_.random().one_in(3);
    const std::vector<VertexPair> edges = random_edges(sampler_.random(), item, vertices, count, shuffled);
    std::vector<std::int64_t> drawn;
    if (item.weighted) sampler_.fill(drawn, item, weights, count);
    datum_.numbers.clear();
    for (std::size_t i = 0; i < edges.size(); ++i) {
        datum_.numbers.push_back(edges[i].first);
        datum_.numbers.push_back(edges[i].second);
        if (item.weighted) datum_.numbers.push_back(drawn[i]);
    }
}

bool InputGenerator::make_rounds(const SpecItem& item, std::int64_t count, Frame& frame) {
    spend(item, std::max<std::int64_t>(count, 1));
    const std::int64_t deadline = values_ + spare_values(frame);
    const std::int64_t least = forecast_.least_values(item.body).value_or(0);
    std::vector<Allowance> allowances;
    // What each sum can still take, once every round to come has its least term.
    std::vector<std::pair<std::int64_t, Wide>> least_and_spare;
    for (const SumBound& sum : item.sums) {
        const std::int64_t term = forecast_.span(sum.term).low;
        least_and_spare.emplace_back(term, compute(item, sum.most) - Wide{term} * count);
        allowances.push_back({&sum.term, 0, 0});
    }
    // Either the first rounds take all that they can, or each takes about its share.
    const bool is_greedy = plan_.sizes == InputPlan::Sizes::at_cap || sampler_.random().one_in(4);
    for (std::int64_t left = count; left > 0; --left) {
        const auto share = [&](Wide spare) {
            return is_greedy ? spare : std::min(spare, (2 * spare + left - 1) / left);
        };
        for (std::size_t i = 0; i < allowances.size(); ++i) {
            allowances[i].fair = least_and_spare[i].first + share(least_and_spare[i].second);
            allowances[i].most = least_and_spare[i].first + least_and_spare[i].second;
        }
        const std::int64_t before = values_;
        const Wide spare = std::max<Wide>(deadline - values_ - Wide{least} * left, 0);
        if (!attempt(item.body, least + static_cast<std::int64_t>(share(spare)), allowances, tries_per_round))
            return false;
        // The largest rounds are all alike until a sum runs out, so a dry run need not make each.
        Wide alike = plan_.dry ? left : 1;
        const auto excess = [&](std::size_t i) {
            return Wide{compute(item, item.sums[i].term)} - least_and_spare[i].first;
        };
        for (std::size_t i = 0; alike > 1 && i < allowances.size(); ++i) {
            if (excess(i) > 0) alike = std::clamp<Wide>(least_and_spare[i].second / excess(i), 1, alike);
        }
        for (std::size_t i = 0; i < allowances.size(); ++i) least_and_spare[i].second -= excess(i) * alike;
        spend(item, (values_ - before) * (alike - 1));
        left -= static_cast<std::int64_t>(alike - 1);
    }
    for (const auto& sum : least_and_spare) {
        if (sum.second < 0) return stuck(item);
    }
    return true;
}

}  // namespace gavel
