
#include "spec/biased_sampler.hpp"
#include "spec/polygon.hpp"
#include "spec/primes.hpp"
#include "spec/round_plan.hpp"
#include "spec/solver.hpp"
#include "spec/token_drawer.hpp"

namespace gavel {
namespace {

constexpr Int most_wasted_work = 10'000'000;
/// Under conditions, some rounds of any long input fail.
constexpr Int wasted_work_per_value = 1000;
constexpr Int work_per_failed_attempt = 50;
constexpr Int work_per_dropped_value = 4;
constexpr Int work_per_failed_array = 1000;
constexpr Int work_per_failed_token = 40;
constexpr int tries_per_round = 20;
constexpr int tries_per_size = 8;
constexpr int tries_before_widening = 3;
constexpr int search_steps = 4000;
constexpr int search_steps_under_conditions = 600;
constexpr Int most_forecast_work = 30'000'000;
constexpr Int most_work_per_value = 5000;

constexpr Int small_size = 8;
constexpr Int small_budget = 300;
constexpr Int random_budget = 3'000'000;

/// Makes one input, item by item. A variable takes only values after which the forecast finds that the input can be
/// completed, so starting again is rare.
class InputGenerator {
public:
    /// The budget is for the values of the whole input, and the spec overrides it. A dry run writes nothing, and only
    /// finds out whether the input would be past the limit.
    InputGenerator(const Spec& spec, Sampler& sampler, Int budget, bool is_dry = false)
        : spec_(spec),
          sampler_(sampler),
          budget_(budget),
          is_dry_(is_dry),
          forecast_(spec.slots),
          bindings_(spec.slots),
          planned_(spec.slots),
          failed_item_(&label_of(spec.items.front())) {}

    SizedInput make() {
        std::vector<Allowance> none;
        const Int least = forecast_.least_values(spec_.items).value_or(0);
        const Int budget =
            budget_ > max_input_values ? 4 * Forecast::max_count : std::min(least + budget_, max_input_values);
        const auto is_readable = [&] { return !spec_.may_be_ambiguous || reads_back(); };
        if (!attempt(
                spec_.items, budget, none, INT32_MAX, [](int) { return true; }, is_readable))
            throw_no_input();
        return {std::move(writer_.text), largest_.first, largest_.second ? largest_.second->name : "",
                was_capped_ || sampler_.was_capped()};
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
        std::size_t next = 0;
    };

    /// A number that later items depend on: a variable, or the length of a word.
    struct Unknown {
        std::size_t slot;
        bool is_size;
        bool only_primes;
        std::function<Int(Interval)> propose;
    };

    Int compute(const ItemLabel& item, const Expression& expression) const {
        if (const auto value = evaluate(expression, bindings_)) return *value;
        throw spec_error(spec_.text, item.offset,
                         "a bound of " + item.name + " overflows 64 bits, divides by zero or reads past the end",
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

    /// The forecast has turned everything down, perhaps because of a condition.
    bool fail_ahead(const ItemLabel& item) {
        const ItemLabel* obstacle = forecast_.obstacle().item;
        return fail_at(obstacle && obstacle->name.starts_with("where(") ? *obstacle : item);
    }

    [[noreturn]] void throw_no_input() const {
        const std::string& name = failed_item_->name;
        if (!ambiguity_.empty())
            throw spec_error(spec_.text, 0, "the inputs that this spec makes cannot be read back: " + ambiguity_,
                             "start each form with a literal of its own, and end each repeat in a way that no round "
                             "can be taken for");
        if (name.starts_with("where("))
            throw spec_error(spec_.text, failed_item_->offset,
                             "no legal input was found: no values were found that meet the condition " + name,
                             "check the condition, or say it with bounds, as in r:l..n");
        throw spec_error(spec_.text, failed_item_->offset,
                         "no legal input was found: every choice of " + name + " left a range empty or too large",
                         "check the bounds, or narrow the earlier ranges to values that can be completed");
    }

    bool reads_back() {
        const auto read = read_input(spec_, writer_.text);
        if (read) return true;
        ambiguity_ = read.error().message;
        wasted_ += most_wasted_work / 1000;
        return false;
    }

    /// Makes the block, in lines of its own. `begin` is told how many tries have failed, and both may turn a try down.
    template <class Begin, class Accept>
    bool attempt(const SpecBlock& block, Int budget, std::vector<Allowance>& allowances, int tries, const Begin& begin,
                 const Accept& accept) {
        const std::size_t bytes = writer_.text.size();
        const Int values = values_;
        const auto largest = largest_;
        const bool was_wide = is_wide_;
        bool is_made = false;
        for (int left = tries; left > 0 && begin(tries - left); --left) {
            const Int work = forecast_.work();
            is_made = make_block({block, values + budget, allowances});
            writer_.end_line();
            is_made = is_made && accept();
            if (is_made) break;
            wasted_ += work_per_failed_attempt + forecast_.work() - work + work_per_dropped_value * (values_ - values);
            if (wasted_ > most_wasted_work + (spec_.has_conditions ? wasted_work_per_value * values : 0))
                throw_no_input();
            writer_.text.resize(bytes);
            values_ = values;
            largest_ = largest;
            // The same sizes would only fail again. Under conditions, that is likelier to be so of a round's values.
            if (left % tries_per_size == 0 && (!spec_.has_conditions || &block == &spec_.items))
                sampler_.give_up_sizes();
            if (spec_.has_conditions && tries - left >= tries_before_widening) widen(true);
            if (spec_.has_conditions && left % tries_per_size == 0 && &block == &spec_.items) sampler_.raise_cap();
        }
        widen(was_wide);
        return is_made;
    }

    void widen(bool is_wide) {
        is_wide_ = is_wide;
        sampler_.widen(is_wide);
    }

    bool make_block(Frame frame) {
        for (const SpecItem& item : frame.block) {
            ++frame.next;
            writer_.begin(item);
            sampler_.begin_item(label_of(item), place_);
            if (!std::visit([&](const auto& kind) { return make_item(kind, frame); }, item)) return false;
            const bool is_written =
                is_dry_ || std::holds_alternative<RepeatItem>(item) || std::holds_alternative<EitherItem>(item);
            if (!is_written) writer_.write(item, datum_);
            if (label_of(item).ends_line) writer_.end_line();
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

    Int spare_values(const Frame& frame) {
        const Int later = forecast_.least_values(frame.block, frame.next).value_or(0);
        return std::max<Int>(frame.deadline - values_ - later, 0);
    }

    bool make_item(const ConditionItem& item, Frame&) { return is_met(item.condition, bindings_) || fail_at(item); }

    bool make_item(const WordItem& item, Frame& frame) {
        Interval lengths = bounds_of(item, item.domain);
        if (!reserve(item)) return false;
        lengths.low = std::max(lengths.low, std::ssize(item.domain.marks()));
        if (item.is_used) {
            const OptionalInt length =
                choose({item.slot, true, false, [&](Interval part) { return propose_length(item, part, frame); }},
                       lengths, frame);
            if (!length) return fail_ahead(item);
            spend(item, std::max<Int>(*length - std::max<Int>(lengths.low, 1), 0));
            lengths = {*length, *length};
            note_size(*length, item);
        }
        return make_tokens(item, {}, lengths, 1, frame);
    }

    Int propose_length(const WordItem& item, Interval lengths, const Frame& frame) {
        const Int most = std::max(lengths.low, std::max<Int>(frame.deadline - values_, 0) + 1);
        was_capped_ |= most < lengths.high;
        lengths.high = std::min(lengths.high, most);
        return std::holds_alternative<WordDomain>(item.domain.kind) ? sampler_.word_length(lengths)
                                                                    : sampler_.size(lengths, false);
    }

    bool make_item(const ArrayItem& item, Frame& frame) {
        const Interval range = bounds_of(item, item.domain);
        const Int length = compute(item, item.length);
        return reserve(item) && make_tokens(item, item.order, range, length, frame);
    }

    bool make_item(const MatrixItem& item, Frame& frame) {
        const Interval range = bounds_of(item, item.domain);
        datum_.size = compute(item, item.rows);
        const Int columns = compute(item, item.columns);
        return reserve(item) && make_tokens(item, {}, range, datum_.size * columns, frame);
    }

    template <class Item>
    bool make_tokens(const Item& item, ArrayOrder order, Interval range, Int count, Frame& frame) {
        const TokenDrawer drawer(sampler_, item.domain, order);
        datum_.numbers.clear();
        datum_.words.clear();
        const bool is_drawn = item.domain.is_word()
                                  ? make_words(item, drawer, {std::max<Int>(range.low, 0), range.high}, count, frame)
                                  : is_dry_ || drawer.draw_numbers(datum_, range, count);
        if (is_drawn && (!item.is_used || adjust(item, drawer, order, range, frame))) return true;
        wasted_ += work_per_failed_array + work_per_failed_token * count;
        return is_drawn ? fail_ahead(item) : fail_at(item);
    }

    /// Changes the datum until the rest of the block is possible with it.
    template <class Item>
    bool adjust(const Item& item, const TokenDrawer& drawer, ArrayOrder order, Interval range, Frame& frame) {
        bind_item(item, datum_, bindings_);
        Sequence& sequence = bindings_.sequences[item.slot];
        if (const std::string* alphabet = item.domain.traits().alphabet) {
            const auto [lowest, highest] = std::ranges::minmax(*alphabet + std::string(item.domain.marks()));
            range = {lowest, highest};
        }
        const bool was_wide = is_wide_;
        int redraws = 0;
        const auto redraw = [&](Interval part) {
            widen(was_wide || ++redraws > tries_before_widening);
            if (!drawer.redraw(datum_, part)) return false;
            bind_item(item, datum_, bindings_);
            return true;
        };
        const auto distance = [&] {
            forecast_.know_sequence(item.slot, sequence);
            Wide total = forecast_.distance_of_rest(frame.block, frame.next);
            for (const Allowance& sum : frame.allowances)
                total += std::max<Wide>(forecast_.span(*sum.term).low - sum.fair, 0);
            return total;
        };

        const bool is_met =
            meet_conditions({sequence, item.domain, order, range, redraw, distance}, forecast_, sampler_.random());
        widen(was_wide);
        wasted_ += is_met ? 0 : work_per_dropped_value * std::ssize(sequence.values());
        if (!is_met) return false;

        store_sequence(sequence, datum_);
        bindings_.bind(item.slot, std::move(sequence));
        return true;
    }

    template <class Item>
    bool make_words(const Item& item, const TokenDrawer& drawer, Interval lengths, Int count, Frame& frame) {
        if (count == 0) return true;
        const Int paid = item.domain.counts_each_letter() ? std::max<Int>(lengths.low, 1) : lengths.high;
        if (lengths.low < lengths.high) {
            const Int most = paid + spare_values(frame) / count;
            was_capped_ |= most < lengths.high;
            lengths.high = std::min(lengths.high, most);
        }
        if (is_dry_) {
            spend(item, Wide{count} * std::max<Int>(std::min(lengths.high, sampler_.size_cap()) - paid, 0));
            return true;
        }
        if (lengths.low == lengths.high) datum_.words = drawer.draw_rows(count, lengths.low);
        while (std::ssize(datum_.words) < count) {
            const Int length = sampler_.word_length(lengths);
            spend(item, std::max<Int>(length - paid, 0));
            datum_.words.push_back(drawer.draw_word(length));
            if (length > largest_.first) largest_ = {length, &item};
        }
        return drawer.place_marks(datum_.words);
    }

    bool make_item(const ParentsItem& item, Frame&) {
        const Int vertices = compute(item, item.vertices);
        if (!reserve(item)) return false;
        if (!is_dry_) datum_.numbers = sampler_.parents(vertices);
        return true;
    }

    bool make_item(const TreeItem& item, Frame&) {
        const Int vertices = compute(item, item.vertices);
        return make_edges(item, {.connected = true}, vertices, Wide{vertices} - 1);
    }

    bool make_item(const GraphItem& item, Frame&) {
        return make_edges(item, item.rules, compute(item, item.vertices), compute(item, item.edges));
    }

    template <class Item>
    bool make_edges(const Item& item, GraphRules rules, Int vertices, Wide count) {
        const Interval weights = item.weight ? bounds_of(item, *item.weight) : Interval{};
        if (!reserve(item)) return false;
        if (is_dry_) return true;
        const std::vector<VertexPair> edges = sampler_.edges(rules, vertices, count);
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

    bool make_item(const PolygonItem& item, Frame&) {
        const Interval range = bounds_of(item, item.coordinate);
        const Int corners = compute(item, item.corners);
        if (!reserve(item)) return false;
        if (is_dry_) return true;
        sampler_.begin_item(item, {});
        datum_.words.clear();
        datum_.numbers = random_polygon(sampler_.random(), range, corners, item.convex,
                                        [&] { return sampler_.scalar(item.coordinate, range); });
        return true;
    }

    bool make_item(const EitherItem& item, Frame& frame) {
        const Int deadline = values_ + spare_values(frame);
        const Int forms = std::ssize(item.forms);
        const auto clear_names = [&] {
            for (const std::size_t slot : item.slots) set_variable(slot, 0);
        };
        const Int first = sampler_.scalar({ChoiceDomain{}}, {0, forms - 1});
        // A form that takes more than its share of a sum is the last resort.
        for (Int i = 0; i < 2 * forms; ++i) {
            const SpecBlock& form = item.forms[(first + i) % forms];
            if (i == forms) open_allowances(frame);
            clear_names();
            if (!forecast_.least_values(form) || !keeps_to_shares(frame)) continue;
            return make_block({form, deadline, frame.allowances});
        }
        return fail_ahead(item);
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
        const bool is_greedy = sampler_.has_greedy_rounds();
        RoundPlan plan(item);
        if (!plan.prepare(count, forecast_, sampler_)) return fail_at(item);
        const RoundPlace outer = std::exchange(place_, {++repeats_, 0, count, place_.case_number, item.has_cases});
        const bool is_made = make_rounds(item, plan, allowances, least, deadline, is_greedy);
        plan.clear(planned_);
        place_ = outer;
        return is_made &&
               (std::ranges::all_of(allowances, [](const Allowance& sum) { return sum.spare >= 0; }) || fail_at(item));
    }

    bool make_rounds(const RepeatItem& item, RoundPlan& plan, std::vector<Allowance>& allowances, Int least,
                     Int deadline, bool is_greedy) {
        const Int count = place_.count;
        for (Int left = count; left > 0; --left) {
            const auto share = [&](Wide spare) {
                return is_greedy ? spare : std::min(spare, (2 * spare + left - 1) / left);
            };
            for (Allowance& sum : allowances) sum.fair = sum.least + share(sum.spare);
            const Int before = values_;
            const std::size_t start = writer_.text.size();
            const Wide spare = std::max<Wide>(deadline - values_ - Wide{least} * left, 0);
            place_.index = count - left;
            if (item.has_cases) place_.case_number = ++cases_;
            const auto begin = [&](int failures) { return plan.begin_try(count - left, failures, planned_); };
            const auto accept = [&] {
                const bool looks_like_the_end =
                    item.terminator && item.terminator->starts(std::string_view(writer_.text).substr(start));
                return (!looks_like_the_end && plan.accept(bindings_)) || fail_at(item);
            };
            // The last distinct value may take about as many tries as there are rounds.
            const int tries =
                tries_per_round * static_cast<int>(item.rules.empty() ? 1 + 4 * spec_.has_conditions : 5 + count);
            if (!attempt(item.body, least + static_cast<Int>(share(spare)), allowances, tries, begin, accept))
                return false;
            // The largest rounds are all alike until a sum runs out, so a dry run need not make each.
            Wide alike = is_dry_ ? left : 1;
            const auto excess = [&](const Allowance& sum) { return Wide{compute(item, *sum.term)} - sum.least; };
            for (const Allowance& sum : allowances) {
                if (alike > 1 && excess(sum) > 0) alike = std::clamp<Wide>(sum.spare / excess(sum), 1, alike);
            }
            for (Allowance& sum : allowances) sum.spare -= excess(sum) * alike;
            spend(item, (values_ - before) * (alike - 1));
            left -= static_cast<Int>(alike - 1);
        }
        return true;
    }

    Int propose(const VariableItem& item, Interval range) {
        const OptionalInt planned = planned_[item.slot].value;
        if (!planned && !item.is_size && !(item.is_ceiling && sampler_.sizes_ceilings(spec_)))
            return sampler_.scalar(item.domain, range);
        const Int size =
            planned ? std::clamp(*planned, range.low, range.high) : sampler_.size(range, item.counts_cases);
        if (!item.domain.only_primes()) return size;
        const auto below = last_prime({range.low, size});
        return below ? *below : *first_prime(range);
    }

    bool keeps_to_shares(const Frame& frame) {
        return std::ranges::all_of(frame.allowances,
                                   [&](const Allowance& sum) { return forecast_.span(*sum.term).low <= sum.fair; });
    }

    static void open_allowances(Frame& frame) {
        for (Allowance& sum : frame.allowances) sum.fair = sum.least + sum.spare;
    }

    bool allows(const Unknown& unknown, Interval part, const Frame& frame) {
        if (forecast_.work() > most_forecast_work + most_work_per_value * values_) throw_no_input();
        if (unknown.only_primes && !first_prime(part)) return false;
        forecast_.assume(unknown.slot, part);
        const auto later = forecast_.least_values(frame.block, frame.next);
        if (!later) return false;
        const bool is_too_large = unknown.is_size && values_ + *later > frame.deadline;
        was_capped_ |= is_too_large;
        return !is_too_large && keeps_to_shares(frame);
    }

    OptionalInt search(const Unknown& unknown, Interval range, Frame& frame) {
        const int most_steps = spec_.has_conditions ? search_steps_under_conditions : search_steps;
        const auto allowed = [&](Interval part) { return allows(unknown, part, frame); };
        auto part = allowed_part(range, most_steps, allowed);
        if (!part) {
            open_allowances(frame);
            part = allowed_part(range, most_steps, allowed);
        }
        while (!part && unknown.is_size && frame.deadline < max_input_values) {
            frame.deadline = std::min(std::max(frame.deadline, values_) * 2 + 8, max_input_values);
            part = allowed_part(range, most_steps, allowed);
        }
        if (!part || (unknown.only_primes && !first_prime(*part))) return std::nullopt;
        const Int proposal = unknown.propose(*part);
        if (allowed({proposal, proposal})) return proposal;
        // A condition leaves gaps. A size that goes up across one might pass its cap.
        for (const bool goes_down : {spec_.has_conditions && unknown.is_size, !unknown.is_size}) {
            int steps = most_steps;
            const auto found = first_allowed(goes_down ? Interval{part->low, proposal} : Interval{proposal, part->high},
                                             goes_down, steps, allowed);
            if (found && allowed({*found, *found})) return found;
            if (!spec_.has_conditions) return std::nullopt;
        }
        return allowed({part->low, part->low}) ? OptionalInt(part->low) : std::nullopt;
    }

    OptionalInt choose(const Unknown& unknown, Interval range, Frame& frame) {
        const Int value = unknown.propose(range);
        return allows(unknown, {value, value}, frame) ? value : search(unknown, range, frame);
    }

    void set_variable(std::size_t slot, Int value) {
        bindings_.numbers[slot] = value;
        forecast_.assume(slot, {value, value});
    }

    void note_size(Int size, const ItemLabel& item) {
        if (!largest_.second || size > largest_.first) largest_ = {size, &item};
    }

    bool make_item(const VariableItem& item, Frame& frame) {
        const Interval bounds = bounds_of(item, item.domain);
        if (!reserve(item)) return false;
        if (!item.is_used) {
            if (!is_dry_) datum_.numbers.assign(1, sampler_.scalar(item.domain, bounds));
            return true;
        }
        const auto& [planned, is_required, floor] = planned_[item.slot];
        Interval range = forecast_.assumed(item.slot);
        range.low = std::max(range.low, floor);
        if (is_required) range = {std::max(range.low, *planned), std::min(range.high, *planned)};
        if (range.empty() || (planned && item.domain.only_primes() && !first_prime(range))) return fail_at(item);
        const OptionalInt value = choose(
            {item.slot, item.is_size, item.domain.only_primes(), [&](Interval part) { return propose(item, part); }},
            range, frame);
        if (!value) return fail_ahead(item);
        set_variable(item.slot, *value);
        datum_.numbers.assign(1, *value);
        if (item.is_size) note_size(*value, item);
        return true;
    }

    const Spec& spec_;
    Sampler& sampler_;
    Int budget_;
    bool is_dry_;
    Forecast forecast_;
    Bindings bindings_;
    std::vector<PlannedValue> planned_;
    Datum datum_;
    InputWriter writer_;
    Int values_ = 0;
    RoundPlace place_;
    std::uint64_t repeats_ = 0;
    std::uint64_t cases_ = 0;
    bool is_wide_ = false;
    bool was_capped_ = false;
    /// The work of attempts that came to nothing.
    Int wasted_ = 0;
    const ItemLabel* failed_item_;
    /// Why the last whole input was not legal.
    std::string ambiguity_;
    std::pair<Int, const ItemLabel*> largest_{};
};

}  // namespace

std::string generate_input(const Spec& spec, std::uint64_t seed, InputSize size) {
    const bool is_small = size == InputSize::small;
    Sampler sampler(seed, is_small ? Spread::small : Spread::even, is_small ? small_size : INT64_MAX,
                    size == InputSize::max);
    if (size != InputSize::max)
        return InputGenerator(spec, sampler, is_small ? small_budget : random_budget).make().text;
    // Conditions need real values.
    if (Sampler dry = sampler; !spec.has_conditions && !spec.may_be_ambiguous)
        InputGenerator(spec, dry, INT64_MAX, true).make();
    return InputGenerator(spec, sampler, INT64_MAX).make().text;
}

SizedInput draw_input(const Spec& spec, const Recipe& recipe, const SourceHints& hints) {
    const bool is_packed = recipe.sizes == Recipe::Sizes::packed;
    const Int most = recipe.sizes == Recipe::Sizes::mixed ? random_budget : max_input_values;
    const Int budget = std::min(
        std::clamp<Int>(recipe.size_cap, 1, most) * recipe.values_per_size * (is_packed ? recipe.packed_cases : 1),
        most);
    BiasedSampler sampler(recipe, hints);
    return InputGenerator(spec, sampler, budget).make();
}

SizedInput input_of_size(const Spec& spec, std::uint64_t seed, Int size) {
    Sampler sampler(seed, Spread::even, size, true);
    return InputGenerator(spec, sampler, max_input_values).make();
}

}  // namespace gavel
