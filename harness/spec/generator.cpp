#include "spec/forecast.hpp"
#include "spec/primes.hpp"
#include "spec/sampler.hpp"
#include "spec/spec.hpp"

namespace gavel {
namespace {

using Style = Sampler::Style;

constexpr Int most_wasted_work = 10'000'000;
constexpr Int work_per_failed_attempt = 50;
constexpr Int work_per_dropped_value = 4;
constexpr Int work_per_failed_array = 1000;
constexpr Int work_per_failed_token = 40;
constexpr int tries_per_round = 20;
constexpr int tries_per_size = 8;

constexpr int search_steps = 4000;
constexpr Int most_forecast_work = 30'000'000;
constexpr Int most_work_per_value = 5000;

constexpr Int small_size = 8;
constexpr Int small_budget = 300;
constexpr Int random_budget = 3'000'000;

Int budget_for(Int size, Int values_each) {
    return std::clamp<Int>(size, 1, max_input_values / values_each) * values_each;
}

enum class Sizes { any, at_cap };

/// What kind of input to make.
struct InputPlan {
    Style style = Style::even;
    Sizes sizes = Sizes::any;
    /// For each size variable and word length, and for the values of the whole input. The spec overrides both.
    Int size_cap = INT64_MAX;
    Int budget = INT64_MAX;
    /// Writes nothing, and only finds out whether the input would be past the limit.
    bool dry = false;
};

/// Makes one input, item by item. A variable takes only values after which the forecast finds that the input can be
/// completed, so starting again is rare.
class InputGenerator {
public:
    InputGenerator(const Spec& spec, std::uint64_t seed, const InputPlan& plan)
        : spec_(spec),
          plan_(plan),
          sampler_(seed, plan.style),
          forecast_(spec.slots),
          variables_(spec.slots),
          failed_item_(&label_of(spec.lines.front().front())) {}

    SizedInput make() {
        std::vector<Allowance> none;
        const Int least = forecast_.least_values(spec_.lines).value_or(0);
        const Int budget = plan_.budget > max_input_values ? 4 * Forecast::max_count
                                                           : std::min(least + plan_.budget, max_input_values);
        if (!attempt(spec_.lines, budget, none, INT32_MAX)) throw_no_input();
        return {std::move(text_), largest_.first, largest_.second ? largest_.second->name : ""};
    }

private:
    /// The state of one bounded sum while a repeat's rounds are made.
    struct Allowance {
        const Expression* term;
        Int least;
        /// What the sum can still take, once every round to come has its least term.
        Wide spare;
        /// The most that this round's term should be, to leave the other rounds their share.
        Wide fair = 0;
    };

    /// A block that is being made, and the item that comes after the current one.
    struct Frame {
        const SpecBlock& block;
        /// The count of values at which it should have ended.
        Int deadline;
        std::vector<Allowance>& allowances;
        SpecPlace next{};
    };

    Int compute(const ItemLabel& item, const Expression& expression) const {
        if (const auto value = evaluate(expression, variables_)) return *value;
        throw spec_error(spec_.text, item.offset, "a bound of " + item.name + " overflows 64 bits or divides by zero",
                         "narrow the ranges of the names that it uses");
    }

    void spend(const ItemLabel& item, Wide values) {
        if (values > max_input_values - values_) {
            throw spec_error(spec_.text, item.offset,
                             "the input would be larger than the limit of " + count_of(max_input_values, "value"),
                             "lower the sizes, or bound their total as in repeat T sum(n)<=2e5");
        }
        values_ += static_cast<Int>(values);
    }

    bool fail_at(const ItemLabel& item) {
        failed_item_ = &item;
        return false;
    }

    [[noreturn]] void throw_no_input() const {
        throw spec_error(
            spec_.text, failed_item_->offset,
            "no legal input was found: every choice of " + failed_item_->name + " left a range empty or too large",
            "check the bounds, or narrow the earlier ranges to values that can be completed");
    }

    bool attempt(const SpecBlock& block, Int budget, std::vector<Allowance>& allowances, int tries) {
        const std::size_t bytes = text_.size();
        const Int values = values_;
        const auto largest = largest_;
        for (int left = tries; left > 0; --left) {
            const Int work = forecast_.work();
            if (make_block({block, values + budget, allowances})) return true;
            wasted_ += work_per_failed_attempt + forecast_.work() - work + work_per_dropped_value * (values_ - values);
            if (wasted_ > most_wasted_work) throw_no_input();
            text_.resize(bytes);
            values_ = values;
            largest_ = largest;
            // The same sizes would only fail again.
            if (left % tries_per_size == 0) plan_.sizes = Sizes::any;
        }
        return false;
    }

    bool make_block(Frame frame) {
        for (std::size_t line = 0; line < frame.block.size(); ++line) {
            const SpecLine& items = frame.block[line];
            for (std::size_t i = 0; i < items.size(); ++i) {
                frame.next = {line, i + 1};
                if (!std::visit([&](const auto& kind) { return make_item(kind, frame); }, items[i])) return false;
                if (!plan_.dry) write_item(text_, items[i], datum_, variables_);
            }
            if (!plan_.dry && !makes_own_lines(items.front())) text_ += '\n';
        }
        return true;
    }

    Interval bounds_of(const ItemLabel& item, const Domain& domain) const {
        return {compute(item, domain.low), compute(item, domain.high)};
    }

    /// Spends the fewest values that the item can take. False if it is impossible.
    template <class Item>
    bool reserve(const Item& item) {
        const auto least = forecast_.least_values_of(item);
        if (!least) return fail_at(item);
        spend(item, *least);
        return true;
    }

    bool make_item(const ScalarItem& item, Frame& frame) {
        const Interval range = bounds_of(item, item.domain);
        if (!reserve(item)) return false;
        if (item.domain.is_word()) return make_tokens(item, item.domain, {}, range, 1, frame);
        if (!plan_.dry) datum_.numbers.assign(1, sampler_.scalar(item.domain, range));
        return true;
    }

    bool make_item(const ArrayItem& item, Frame& frame) {
        const Interval range = bounds_of(item, item.domain);
        const Int length = compute(item, item.length);
        return reserve(item) && make_tokens(item, item.domain, item.order, range, length, frame);
    }

    bool make_item(const MatrixItem& item, Frame& frame) {
        const Interval range = bounds_of(item, item.domain);
        const Int rows = compute(item, item.rows);
        const Int columns = compute(item, item.columns);
        return reserve(item) && make_tokens(item, item.domain, {}, range, rows * columns, frame);
    }

    bool make_item(const ParentsItem& item, Frame&) {
        const Int vertices = compute(item, item.vertices);
        if (!reserve(item)) return false;
        if (!plan_.dry) datum_.numbers = random_parents(sampler_.random(), vertices);
        return true;
    }

    bool make_item(const TreeItem& item, Frame&) {
        const Int vertices = compute(item, item.vertices);
        return make_edges(item, {.connected = true}, vertices, Wide{vertices} - 1);
    }

    bool make_item(const GraphItem& item, Frame&) {
        return make_edges(item, item.rules, compute(item, item.vertices), compute(item, item.edges));
    }

    bool make_tokens(const ItemLabel& item, const Domain& domain, ArrayOrder order, Interval range, Int count,
                     Frame& frame) {
        if (const std::string* alphabet = domain.traits().alphabet) {
            make_words(item, *alphabet, {std::max<Int>(range.low, 0), range.high}, count, frame);
            return true;
        }
        if (plan_.dry || sampler_.fill(datum_.numbers, domain, order, range, count)) return true;
        wasted_ += work_per_failed_array + work_per_failed_token * count;
        return fail_at(item);
    }

    Int spare_values(const Frame& frame) {
        const Int later = forecast_.least_values(frame.block, frame.next).value_or(0);
        return std::max<Int>(frame.deadline - values_ - later, 0);
    }

    void make_words(const ItemLabel& item, const std::string& alphabet, Interval lengths, Int count, Frame& frame) {
        datum_.words.clear();
        if (count == 0) return;
        const Int paid = std::max<Int>(lengths.low, 1);
        if (lengths.low < lengths.high) lengths.high = std::min(lengths.high, paid + spare_values(frame) / count);
        if (plan_.dry)
            return spend(item, Wide{count} * std::max<Int>(std::min(lengths.high, plan_.size_cap) - paid, 0));
        // The rows of a grid are drawn as one text, so that they share a pattern.
        const bool is_grid = lengths.low == lengths.high;
        const std::string cells = is_grid ? sampler_.letters(alphabet, count * lengths.low) : "";
        for (Int i = 0; i < count; ++i) {
            const Int length = is_grid ? lengths.low : propose_size(lengths);
            spend(item, std::max<Int>(length - paid, 0));
            datum_.words.push_back(is_grid ? cells.substr(i * length, length) : sampler_.letters(alphabet, length));
            if (!is_grid && length > largest_.first) largest_ = {length, &item};
        }
    }

    template <class Item>
    bool make_edges(const Item& item, GraphRules rules, Int vertices, Wide count) {
        const Interval weights = item.weight ? bounds_of(item, *item.weight) : Interval{};
        if (!reserve(item)) return false;
        if (plan_.dry) return true;
        const bool shuffled = !sampler_.is_biased() || !sampler_.random().one_in(3);
        const std::vector<VertexPair> edges = random_edges(sampler_.random(), rules, vertices, count, shuffled);
        Numbers drawn;
        if (item.weight) sampler_.fill(drawn, *item.weight, {}, weights, count);
        datum_.numbers.clear();
        for (std::size_t i = 0; i < edges.size(); ++i) {
            datum_.numbers.push_back(edges[i].first);
            datum_.numbers.push_back(edges[i].second);
            if (item.weight) datum_.numbers.push_back(drawn[i]);
        }
        return true;
    }

    bool make_item(const RepeatItem& item, Frame& frame) {
        const Int count = compute(item, item.count);
        if (!forecast_.least_values_of(item)) return fail_at(item);
        spend(item, std::max<Int>(count, 1));
        const Int deadline = values_ + spare_values(frame);
        const Int least = forecast_.least_values(item.body).value_or(0);
        std::vector<Allowance> allowances;
        for (const SumBound& sum : item.sums) {
            const Int term = forecast_.span(sum.term).low;
            allowances.push_back({&sum.term, term, compute(item, sum.most) - Wide{term} * count});
        }
        // Either the first rounds take all that they can, or each takes about its share.
        const bool is_greedy = plan_.sizes == Sizes::at_cap || sampler_.random().one_in(4);
        for (Int left = count; left > 0; --left) {
            const auto share = [&](Wide spare) {
                return is_greedy ? spare : std::min(spare, (2 * spare + left - 1) / left);
            };
            for (Allowance& sum : allowances) sum.fair = sum.least + share(sum.spare);
            const Int before = values_;
            const Wide spare = std::max<Wide>(deadline - values_ - Wide{least} * left, 0);
            if (!attempt(item.body, least + static_cast<Int>(share(spare)), allowances, tries_per_round)) return false;
            // The largest rounds are all alike until a sum runs out, so a dry run need not make each.
            Wide alike = plan_.dry ? left : 1;
            const auto excess = [&](const Allowance& sum) { return Wide{compute(item, *sum.term)} - sum.least; };
            for (const Allowance& sum : allowances) {
                if (alike > 1 && excess(sum) > 0) alike = std::clamp<Wide>(sum.spare / excess(sum), 1, alike);
            }
            for (Allowance& sum : allowances) sum.spare -= excess(sum) * alike;
            spend(item, (values_ - before) * (alike - 1));
            left -= static_cast<Int>(alike - 1);
        }
        for (const Allowance& sum : allowances) {
            if (sum.spare < 0) return fail_at(item);
        }
        return true;
    }

    Int propose_size(Interval range) {
        range.high = std::clamp(plan_.size_cap, range.low, range.high);
        SpecRandom& random = sampler_.random();
        if (plan_.sizes == Sizes::at_cap) return range.high;
        if (sampler_.is_biased()) {
            if (random.one_in(3)) return range.high;
            if (random.one_in(3)) return static_cast<Int>(range.low + random.logarithmic(extent(range)));
        } else if (extent(range) >= 16 && random.one_in(8)) {
            return random.one_in(2) ? range.low : range.high;
        }
        return random.within(range);
    }

    Int propose(const VariableItem& item, Interval range) {
        if (!item.is_size) return sampler_.scalar(item.domain, range);
        const Int size = propose_size(range);
        if (!item.domain.only_primes()) return size;
        const auto below = last_prime({range.low, size});
        return below ? *below : *first_prime(range);
    }

    bool allows(const VariableItem& item, Interval part, const Frame& frame) {
        if (forecast_.work() > most_forecast_work + most_work_per_value * values_) throw_no_input();
        if (item.domain.only_primes() && !first_prime(part)) return false;
        forecast_.assume(item.slot, part);
        const auto later = forecast_.least_values(frame.block, frame.next);
        if (!later || (item.is_size && values_ + *later > frame.deadline)) return false;
        return std::ranges::all_of(frame.allowances, [&](const Allowance& allowance) {
            return forecast_.span(*allowance.term).low <= allowance.fair;
        });
    }

    OptionalInt search(const VariableItem& item, Interval range, Frame& frame) {
        const auto allowed = [&](Interval part) { return allows(item, part, frame); };
        auto part = allowed_part(range, search_steps, allowed);
        if (!part) {
            for (Allowance& allowance : frame.allowances) allowance.fair = allowance.least + allowance.spare;
            part = allowed_part(range, search_steps, allowed);
        }
        while (!part && item.is_size && frame.deadline < max_input_values) {
            frame.deadline = std::min(std::max(frame.deadline, values_) * 2 + 8, max_input_values);
            part = allowed_part(range, search_steps, allowed);
        }
        if (!part || (item.domain.only_primes() && !first_prime(*part))) return std::nullopt;
        const Int proposal = propose(item, *part);
        if (allowed({proposal, proposal})) return proposal;
        int steps = search_steps;
        const auto found = first_allowed({proposal, part->high}, false, steps, allowed);
        return found && allowed({*found, *found}) ? found : std::nullopt;
    }

    bool make_item(const VariableItem& item, Frame& frame) {
        const Interval bounds = bounds_of(item, item.domain);
        if (!reserve(item)) return false;
        if (!item.is_used) {
            if (!plan_.dry) datum_.numbers.assign(1, sampler_.scalar(item.domain, bounds));
            return true;
        }
        const Interval range = forecast_.assumed(item.slot);
        OptionalInt value = propose(item, range);
        if (!allows(item, {*value, *value}, frame)) value = search(item, range, frame);
        if (!value) return fail_at(item);
        variables_[item.slot] = *value;
        forecast_.assume(item.slot, {*value, *value});
        datum_.numbers.assign(1, *value);
        if (item.is_size && (!largest_.second || *value > largest_.first)) largest_ = {*value, &item};
        return true;
    }

    const Spec& spec_;
    InputPlan plan_;
    Sampler sampler_;
    Forecast forecast_;
    Numbers variables_;
    Datum datum_;
    std::string text_;
    Int values_ = 0;
    /// The work of attempts that came to nothing.
    Int wasted_ = 0;
    const ItemLabel* failed_item_;
    std::pair<Int, const ItemLabel*> largest_{};
};

}  // namespace

std::string generate_input(const Spec& spec, std::uint64_t seed, InputSize size) {
    InputPlan plan{.budget = random_budget};
    if (size == InputSize::small) plan = {Style::small, Sizes::any, small_size, small_budget};
    if (size == InputSize::max) {
        plan = {.sizes = Sizes::at_cap};
        InputGenerator(spec, seed, {.sizes = Sizes::at_cap, .dry = true}).make();
    }
    return InputGenerator(spec, seed, plan).make().text;
}

SizedInput draw_input(const Spec& spec, std::uint64_t seed, Int size_cap) {
    // Three values for each leave room for a weighted tree at the cap.
    return InputGenerator(spec, seed, {Style::biased, Sizes::any, size_cap, budget_for(size_cap, 3)}).make();
}

SizedInput input_of_size(const Spec& spec, std::uint64_t seed, Int size) {
    return InputGenerator(spec, seed, {Style::even, Sizes::at_cap, size, max_input_values}).make();
}

}  // namespace gavel
