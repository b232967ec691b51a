#include <fmt/core.h>

#include "base/decoding.hpp"
#include "spec/graph.hpp"
#include "spec/polygon.hpp"
#include "spec/primes.hpp"
#include "spec/read_token.hpp"
#include "spec/rounds.hpp"
#include "spec/spec.hpp"
#include "spec/words.hpp"

namespace gavel {
namespace {

/// The steps that reading may take: some for any input, and some for each of its bytes.
struct WorkLimit {
    Int fixed;
    Int per_byte;
};

constexpr WorkLimit usual_work{4 * max_input_values, 400};
constexpr WorkLimit exhaustive_work{500'000, 20};
constexpr Int work_per_retry = 10;

/// A way in which a fault might go away: `rise` less `fall` should be larger. Either may be null.
struct Pressure {
    const Expression* rise;
    const Expression* fall;
};

/// Adds the pressures of the comparisons that keep a condition from being `wanted`.
void add_pressures(const Expression& condition, bool wanted, const Bindings& bindings,
                   std::vector<Pressure>& pressures) {
    using enum Expression::Kind;
    if (is_met(condition, bindings) == wanted) return;
    if (condition.kind == logical_not || condition.kind == logical_and || condition.kind == logical_or) {
        for (const Expression& part : condition.operands)
            add_pressures(part, wanted != (condition.kind == logical_not), bindings, pressures);
    }
    if (condition.kind != less && condition.kind != equal) return;
    const Expression &left = condition.operands[0], &right = condition.operands[1];
    const bool left_rises =
        condition.kind == less ? !wanted : evaluate_wide(left, bindings) < evaluate_wide(right, bindings);
    pressures.push_back(left_rises ? Pressure{&left, &right} : Pressure{&right, &left});
}

/// Checks a text against a spec, and collects its values. Each step returns false once the input is found illegal;
/// nothing is thrown, since shrinking reads many illegal inputs.
///
/// Where the spec leaves a choice, it tries each option with the rest of the round, and keeps the first that fits. A
/// fault that is reported is the one furthest into the text.
class InputReader {
public:
    /// Hidden values are sought by halving. An `exhaustive` reader then tries them all.
    InputReader(const Spec& spec, std::string_view text, bool exhaustive)
        : spec_(spec), at_{text}, bindings_(spec.slots), is_exhaustive_(exhaustive) {
        const WorkLimit limit = exhaustive ? exhaustive_work : usual_work;
        work_left_ = limit.fixed + limit.per_byte * std::ssize(text);
    }

    Result<Instance> read() {
        Instance instance(spec_.items.size());
        if (read_from({spec_.items, 0, instance, nullptr})) return instance;
        if (work_left_ < 0)
            return failure("the spec can be read in too many ways to check this input",
                           "start each form with a literal of its own, and state the counts");
        return tl::unexpected(
            Diagnostic{fault_->message, "correct the input, or the spec if the input is right", {}, fault_->line});
    }

    bool sought_hidden_values() const { return sought_hidden_values_; }

private:
    /// How far the text has been read.
    struct Cursor {
        std::string_view rest;
        /// What is left of the current line, and its number.
        std::string_view line{};
        int number = 0;
        /// Null unless a line has been begun. Then, its last item so far.
        const ItemLabel* last_item = nullptr;
        Int values_left = max_input_values;
        /// A bound had no value.
        bool is_broken = false;
    };

    /// The items of a block from `index` on, and then what follows the form that the block is.
    struct Rest {
        const SpecBlock& block;
        std::size_t index;
        Instance& instance;
        const Rest* outer;
    };

    struct Fault {
        std::string message;
        int line;
        /// The line, and how much of it had been read.
        std::pair<int, Int> progress;
        bool is_of_literal = false;
    };

    /// An item that is a choice reads the rest itself.
    enum class Step { failed, next, finished };

    static Step step(bool succeeded, Step then = Step::next) { return succeeded ? then : Step::failed; }

    std::pair<int, Int> progress() const { return {at_.number, -std::ssize(at_.line)}; }

    bool fail(const std::string& message, int line = 0) {
        last_progress_ = progress();
        if (!fault_ || fault_->progress < last_progress_)
            fault_ = {message, line ? line : std::max(at_.number, 1), last_progress_};
        return false;
    }

    bool press(const Expression* rise, const Expression* fall) {
        pressures_.push_back({rise, fall});
        return false;
    }

    /// Also false after a fault in `compute` or `length`, so each item calls it before it uses their results.
    bool spend(Wide values) {
        if (at_.is_broken || work_left_ < 0) return false;
        values = std::max<Wide>(values, 1);
        if (values > at_.values_left)
            return fail("the input is larger than the limit of " + count_of(max_input_values, "value"));
        at_.values_left -= static_cast<Int>(values);
        return true;
    }

    Int compute(const ItemLabel& item, const Expression& expression) {
        const auto value = evaluate(expression, bindings_);
        if (!value)
            at_.is_broken =
                !fail("the spec overflows 64 bits, divides by zero or reads past the end in a bound of " + item.name);
        return value.value_or(0);
    }

    Int length(const ItemLabel& item, const Expression& expression, Int least = 0) {
        const Int value = compute(item, expression);
        if (value >= least) return value;
        fail(fmt::format("the size of {} is {}, below {}", item.name, value, least));
        press(&expression, nullptr);
        at_.is_broken = true;
        return least;
    }

    Interval bounds_of(const ItemLabel& item, const Domain& domain) {
        return {compute(item, domain.low), compute(item, domain.high)};
    }

    /// Begins a line, unless the item shares one that has been begun.
    bool enter_line(const ItemLabel& item) {
        if (std::exchange(at_.last_item, &item)) return true;
        ++at_.number;
        if (at_.rest.empty()) return fail("the input ends before a line of " + item.name);
        at_.line = at_.rest.substr(0, at_.rest.find('\n'));
        at_.rest.remove_prefix(std::min(at_.line.size() + 1, at_.rest.size()));
        at_.line = at_.line.substr(0, at_.line.find_last_not_of(" \t") + 1);
        work_left_ -= std::ssize(at_.line) / 16;
        return true;
    }

    bool end_line() {
        const ItemLabel* item = std::exchange(at_.last_item, nullptr);
        return !item || at_.line.empty() ||
               fail("the line should end after " + item->name + ", but has " + quoted_token(at_.line));
    }

    bool finish() {
        const std::string_view rest = at_.rest;
        const std::size_t at = rest.find_first_not_of(" \t\n");
        if (at == std::string_view::npos) return true;
        at_.number += 1 + std::count(rest.begin(), rest.begin() + at, '\n');
        at_.line = rest.substr(at, rest.find('\n', at) - at);
        return fail("the input should have ended, but has " + quoted_token(at_.line));
    }

    /// `label` names the token, and is called only for a message.
    template <class Label>
    bool token(const Domain& domain, Interval bounds, Datum& datum, const Label& label) {
        const bool is_word = domain.is_word();
        const bool takes_line = is_word && domain.holds_spaces();
        --work_left_;
        if (at_.line.empty() && !(is_word && bounds.low <= 0)) return fail("the line ends before " + label());
        if (at_.line.starts_with(' ') && !takes_line) return fail("there is an extra space before " + label());
        const std::string_view text = takes_line ? at_.line : at_.line.substr(0, at_.line.find(' '));
        at_.line.remove_prefix(std::min(text.size() + 1, at_.line.size()));
        Int value = 0;
        if (const auto fault = read_token(text, domain, bounds, value)) {
            if (fault->bound)
                press(fault->bound == &domain.high ? fault->bound : nullptr,
                      fault->bound == &domain.low ? fault->bound : nullptr);
            return fail(label() + " is " + quoted_token(text) + ", " + fault->message);
        }
        if (!is_word) {
            datum.numbers.push_back(value);
            return true;
        }
        datum.words.emplace_back(text);
        work_left_ -= value;
        return value <= 1 || !domain.counts_each_letter() || spend(value - 1);
    }

    bool read_from(const Rest& rest) {
        const SpecBlock& block = rest.block;
        for (std::size_t i = rest.index;; ++i) {
            if (i > 0 && label_of(block[i - 1]).ends_line && !end_line()) return false;
            if (i == block.size()) break;
            const Layout layout = layout_of(block[i]);
            if (layout == Layout::own_lines && !end_line()) return false;
            if (layout == Layout::tokens && !enter_line(label_of(block[i]))) return false;
            Datum& datum = rest.instance[i] = {};
            const Rest next{block, i + 1, rest.instance, rest.outer};
            const Step result = std::visit([&](const auto& kind) { return read_item(kind, datum, next); }, block[i]);
            if (result != Step::next) return result == Step::finished;
        }
        if (rest.outer) return read_from(*rest.outer);
        return end_line() && (&block != &spec_.items || finish());
    }

    /// Goes back to try another option. False once there has been too much of that.
    bool go_back(const Cursor& cursor) {
        at_ = cursor;
        pressures_.clear();
        work_left_ -= work_per_retry;
        return work_left_ >= 0;
    }

    Step read_item(const VariableItem& item, Datum& datum, const Rest& next) {
        const Interval bounds = bounds_of(item, item.domain);
        if (!spend(1)) return Step::failed;
        if (item.hidden == VariableItem::Hidden::rounds) return Step::next;
        if (item.hidden == VariableItem::Hidden::by_let)
            return step(seek_value(item, bounds, datum, next), Step::finished);
        if (!(item.name.starts_with('"') ? literal(item, datum)
                                         : token(item.domain, bounds, datum, [&] { return item.name; })))
            return Step::failed;
        bind_item(item, datum, bindings_);
        return Step::next;
    }

    /// The literals that were expected in one place are named together.
    bool literal(const VariableItem& item, Datum& datum) {
        const std::string_view text = at_.line.substr(0, at_.line.find(' '));
        if (text == std::get<ChoiceDomain>(item.domain.kind).choices.front())
            return token(item.domain, {0, 0}, datum, [&] { return item.name; });
        last_progress_ = progress();
        if (!fault_ || fault_->progress < last_progress_) {
            fault_ = {
                (text.empty() ? "there is no token" : "there is " + quoted_token(text)) + " in place of " + item.name,
                at_.number, last_progress_, true};
        } else if (fault_->progress == last_progress_ && fault_->is_of_literal &&
                   !contains(fault_->message, item.name)) {
            fault_->message += " or " + item.name;
        }
        return false;
    }

    bool seek_value(const VariableItem& item, Interval bounds, Datum& datum, const Rest& next) {
        sought_hidden_values_ = true;
        if (bounds.empty()) return fail("there is no value for " + item.name + ": its range is empty");
        const Cursor start = at_;
        // What went wrong with the value that got furthest is for an outer hidden value to mend.
        std::pair<std::pair<int, Int>, std::vector<Pressure>> furthest{{-1, 0}, {}};
        const auto fits = [&](Int value) {
            if (!go_back(start)) return false;
            datum.numbers.assign(1, value);
            bind_item(item, datum, bindings_);
            if (read_from(next))
                return !item.domain.only_primes() || is_prime(value) || fail(item.name + " would not be prime");
            if (last_progress_ > furthest.first) furthest = {last_progress_, pressures_};
            return false;
        };
        for (Interval left = bounds; work_left_ >= 0;) {
            const Int middle = static_cast<Int>((Wide{left.low} + left.high) >> 1);
            if (fits(middle)) return true;
            const bool goes_up = should_rise(item.slot, bounds);
            if (middle == (goes_up ? left.high : left.low)) break;
            left = goes_up ? Interval{middle + 1, left.high} : Interval{left.low, middle - 1};
        }
        for (Int value = bounds.low; is_exhaustive_ && work_left_ >= 0; ++value) {
            if (fits(value)) return true;
            if (value == bounds.high) break;
        }
        std::tie(last_progress_, pressures_) = furthest;
        return false;
    }

    /// By the innermost pressure that depends on the variable. With none, all that it sizes was there, and more.
    bool should_rise(std::size_t slot, Interval bounds) {
        const auto level_at = [&](const Pressure& pressure, Int value) {
            bindings_.numbers[slot] = value;
            const auto level_of = [&](const Expression* part) {
                return part ? evaluate_wide(*part, bindings_).value_or(Wide{1} << 125) : 0;
            };
            return level_of(pressure.rise) - level_of(pressure.fall);
        };
        for (const Pressure& pressure : pressures_) {
            const Wide at_low = level_at(pressure, bounds.low), at_high = level_at(pressure, bounds.high);
            if (at_low != at_high) return at_high > at_low;
        }
        return true;
    }

    Step read_item(const EitherItem& item, Datum& datum, const Rest& next) {
        const Cursor start = at_;
        std::pair<std::pair<int, Int>, std::vector<Pressure>> furthest{{-1, 0}, {}};
        for (const SpecBlock& form : item.forms) {
            if (!go_back(start)) break;
            for (const std::size_t slot : item.slots) bindings_.numbers[slot] = 0;
            datum.rounds.assign(1, Instance(form.size()));
            if (read_from({form, 0, datum.rounds.front(), &next})) return Step::finished;
            if (last_progress_ > furthest.first) furthest = {last_progress_, pressures_};
            ++datum.size;
        }
        std::tie(last_progress_, pressures_) = furthest;
        return Step::failed;
    }

    Step read_item(const ConditionItem& item, Datum&, const Rest&) {
        if (is_met(item.condition, bindings_)) return Step::next;
        add_pressures(item.condition, true, bindings_, pressures_);
        return step(fail("the condition " + item.name + " is not met"));
    }

    template <class Item>
    Step finish_tokens(const Item& item, const Datum& datum) {
        const std::string fault = marks_fault(datum.words, item.domain.marks());
        if (!fault.empty()) return step(fail(item.name + " " + fault));
        bind_item(item, datum, bindings_);
        return Step::next;
    }

    Step read_item(const WordItem& item, Datum& datum, const Rest&) {
        const Interval bounds = bounds_of(item, item.domain);
        return spend(1) && token(item.domain, bounds, datum, [&] { return item.name; }) ? finish_tokens(item, datum)
                                                                                        : Step::failed;
    }

    Step read_item(const ArrayItem& item, Datum& datum, const Rest&) {
        const Int count = length(item, item.length);
        const Interval bounds = bounds_of(item, item.domain);
        if (!spend(count)) return step(press(nullptr, &item.length));
        for (Int i = 1; i <= count; ++i) {
            if (!token(item.domain, bounds, datum, [&] { return fmt::format("{}[{}]", item.name, i); }))
                return step(press(nullptr, &item.length));
        }
        return check_order(item, datum.numbers) ? finish_tokens(item, datum) : step(press(nullptr, &item.length));
    }

    bool check_order(const ArrayItem& array, const Numbers& values) {
        const auto fail_at = [&](std::size_t i, const std::string& rule) {
            return fail(fmt::format("{}[{}] is {} {}", array.name, i + 1, token_text(array.domain, values[i]), rule));
        };
        const auto [distinct, sorted] = array.order;
        if (!sorted) {
            const auto index = distinct ? first_repeat(values) : std::nullopt;
            return !index || fail_at(*index, "again, but the values must be distinct");
        }
        for (std::size_t i = 1; i < values.size(); ++i) {
            if (values[i] > values[i - 1] || (!distinct && values[i] == values[i - 1])) continue;
            return fail_at(i, "after " + token_text(array.domain, values[i - 1]) + ", but the values must be " +
                                  (distinct ? "increasing" : "sorted"));
        }
        return true;
    }

    bool read_rows(const ItemLabel& item, const Domain& domain, Int rows, Int width, const Expression* columns,
                   Datum& datum) {
        const Interval bounds = bounds_of(item, domain);
        if (!spend(Wide{rows} * std::max<Int>(width, 1))) return press(nullptr, columns);
        for (Int row = 1; row <= rows; ++row) {
            if (!enter_line(item)) return false;
            for (Int column = 1; column <= width; ++column) {
                const auto label = [&] {
                    return fmt::format(fmt::runtime(width > 1 ? "{}[{}][{}]" : "{}[{}]"), item.name, row, column);
                };
                if (!token(domain, bounds, datum, label)) return row == 1 && press(nullptr, columns);
            }
            if (!end_line()) return press(columns, nullptr);
        }
        return true;
    }

    Step read_item(const MatrixItem& item, Datum& datum, const Rest&) {
        datum.size = length(item, item.rows);
        const Int width = length(item, item.columns);
        return read_rows(item, item.domain, datum.size, width, &item.columns, datum) ? finish_tokens(item, datum)
                                                                                     : step(press(nullptr, &item.rows));
    }

    Step read_item(const PolygonItem& item, Datum& datum, const Rest&) {
        const Int corners = length(item, item.corners, 3);
        const int first_line = at_.number + 1;
        if (!read_rows(item, item.coordinate, corners, 2, nullptr, datum)) return step(press(nullptr, &item.corners));
        const auto fault = polygon_fault(datum.numbers, item.convex);
        return step(!fault || fail(item.name + " " + fault->message, first_line + static_cast<int>(fault->index)));
    }

    template <class Label>
    bool vertex(const VertexItem& item, Int most, Datum& datum, const Label& label) {
        const std::size_t pressures = pressures_.size();
        if (!token(vertex_, {item.first_vertex, most - 1 + item.first_vertex}, datum, label)) {
            return pressures_.size() > pressures && press(&item.vertices, nullptr);
        }
        datum.numbers.back() += 1 - item.first_vertex;
        return true;
    }

    Step read_item(const ParentsItem& item, Datum& datum, const Rest&) {
        const Int vertices = length(item, item.vertices, 1);
        if (!spend(vertices - 1)) return step(press(nullptr, &item.vertices));
        for (Int child = 2; child <= vertices; ++child) {
            const auto label = [&] {
                return fmt::format("the parent of {} in {}", child - 1 + item.first_vertex, item.name);
            };
            if (!vertex(item, child - 1, datum, label)) return step(press(nullptr, &item.vertices));
        }
        return Step::next;
    }

    Step read_item(const TreeItem& item, Datum& datum, const Rest&) {
        datum.size = length(item, item.vertices, 1);
        return read_edges(item, datum.size - 1, item.vertices, datum);
    }

    Step read_item(const GraphItem& item, Datum& datum, const Rest&) {
        datum.size = length(item, item.vertices);
        const Int count = length(item, item.edges);
        if (!item.rules.connected || count >= datum.size - 1) return read_edges(item, count, item.edges, datum);
        fail(fmt::format("{} is not connected: {} vertices need more than {}", item.name, datum.size,
                         count_of(count, "edge")));
        return step(press(&item.edges, &item.vertices));
    }

    template <class Item>
    Step read_edges(const Item& item, Int count, const Expression& counted_by, Datum& datum) {
        const Interval bounds = item.weight ? bounds_of(item, *item.weight) : Interval{};
        const int first_line = at_.number + 1;
        const auto end = [&] { return vertex(item, datum.size, datum, [&] { return "a vertex of " + item.name; }); };
        const auto weight = [&] {
            return !item.weight || token(*item.weight, bounds, datum, [&] { return "a weight of " + item.name; });
        };
        bool is_read = spend(Wide{count} * item.numbers_per_edge());
        for (Int i = 0; i < count && is_read; ++i) {
            is_read = enter_line(item) && end();
            is_read = is_read && end() && weight() && end_line();
        }
        if (!is_read) return step(press(nullptr, &counted_by));
        const auto fault = edges_fault(item, datum.size, unpack_edges(item, datum.numbers));
        if (!fault) return Step::next;
        fail(fault->message, first_line + static_cast<int>(fault->index));
        return step(press(nullptr, &item.vertices));
    }

    /// One bounded sum over the rounds so far.
    struct Total {
        Int most = 0;
        Wide sum = 0;
        /// The line since which it has been too large. Negative terms may yet bring it back.
        int line = 0;
    };

    using Totals = std::vector<Total>;

    bool read_round(const RepeatItem& item, Datum& datum, RoundChecker& checker, Totals& totals) {
        const int first_line = at_.number + 1;
        if (!spend(1) || !read_from({item.body, 0, datum.rounds.emplace_back(item.body.size()), nullptr})) return false;
        --work_left_;
        if (const RoundRule* broken = checker.add(bindings_))
            return fail("this round and an earlier one break " + broken->text, first_line);
        for (std::size_t i = 0; i < totals.size(); ++i) {
            if (totals[i].sum <= totals[i].most) totals[i].line = first_line;
            totals[i].sum += compute(item, item.sums[i].term);
        }
        // The options that were turned down on the way are no faults of the input.
        if (fault_ && fault_->progress <= progress() && !at_.is_broken) fault_.reset();
        return !at_.is_broken;
    }

    bool check_totals(const Totals& totals) {
        for (const Total& total : totals) {
            if (total.sum <= total.most) continue;
            const std::string sum =
                total.sum > INT64_MAX ? "past 64 bits" : std::to_string(static_cast<Int>(total.sum));
            return fail(fmt::format("the sum over all rounds is {}, above the bound {}", sum, total.most), total.line);
        }
        return true;
    }

    Step read_item(const RepeatItem& item, Datum& datum, const Rest& next) {
        Totals totals;
        for (const SumBound& sum : item.sums) totals.push_back({compute(item, sum.most)});
        RoundChecker checker(item);
        const auto* count = next.index >= 2 ? std::get_if<VariableItem>(&next.block[next.index - 2]) : nullptr;
        if (count && count->hidden == VariableItem::Hidden::rounds)
            return step(read_uncounted(item, *count, datum, checker, totals, next), Step::finished);
        const Int rounds = length(item, item.count);
        if (at_.is_broken || (rounds > at_.values_left && !spend(rounds))) return step(press(nullptr, &item.count));
        for (Int round = 0; round < rounds; ++round) {
            if (!read_round(item, datum, checker, totals)) return step(press(nullptr, &item.count));
        }
        return step(check_totals(totals));
    }

    /// Reads as many rounds as it can, and then gives them back one by one until the rest fits.
    bool read_uncounted(const RepeatItem& item, const VariableItem& count, Datum& datum, RoundChecker& checker,
                        Totals& totals, const Rest& next) {
        const Interval bounds = bounds_of(item, count.domain);
        std::vector<std::pair<Cursor, Totals>> ends{{at_, totals}};
        const auto is_at_end = [&] {
            return at_.rest.empty() || (item.terminator && item.terminator->starts(at_.rest));
        };
        const auto rounds = [&] { return std::ssize(ends) - 1; };
        while (rounds() < bounds.high && !is_at_end() && read_round(item, datum, checker, totals))
            ends.emplace_back(at_, totals);
        if (rounds() < bounds.low) {
            at_ = ends.back().first;
            return fail(fmt::format("the repeat has {}, but needs {}", count_of(rounds(), "round"), bounds.low),
                        at_.number + 1);
        }
        if (rounds() == bounds.high && !is_at_end() && (item.terminator || next.index == spec_.items.size()) &&
            !trim(at_.rest).empty()) {
            ++at_.number;
            fail(fmt::format("the repeat has more than {}, or does not end as it should",
                             count_of(bounds.high, "round")));
        }
        for (; rounds() >= std::max<Int>(bounds.low, 0) && go_back(ends.back().first); ends.pop_back()) {
            datum.rounds.resize(rounds());
            next.instance[next.index - 2].numbers.assign(1, rounds());
            if (check_totals(ends.back().second) && read_from(next)) return true;
            if (item.terminator) break;
        }
        return false;
    }

    const Spec& spec_;

    const Domain vertex_{};
    Cursor at_;
    Bindings bindings_;
    bool is_exhaustive_;
    bool sought_hidden_values_ = false;
    Int work_left_ = 0;
    std::optional<Fault> fault_;
    /// Of the latest fault, the innermost first.
    std::vector<Pressure> pressures_;
    std::pair<int, Int> last_progress_{};
};

}  // namespace

Result<Instance> read_input(const Spec& spec, Reader& text) {
    return read_input(spec, read_all(text, max_input_bytes + 1));
}

Result<Instance> read_input(const Spec& spec, std::string_view text) {
    if (text.size() > max_input_bytes)
        return failure("the input is larger than the limit of " + std::to_string(max_input_bytes >> 20) + " MiB",
                       "check it with a validator program");
    InputReader reader(spec, text, false);
    Result<Instance> instance = reader.read();
    if (instance || !reader.sought_hidden_values()) return instance;
    Result<Instance> second = InputReader(spec, text, true).read();
    return second ? std::move(second) : std::move(instance);
}

std::optional<Diagnostic> loose_white_space(std::string_view bytes, const Spec* spec) {
    const auto fault_at = [&](std::size_t offset, const char* message, const char* remedy) {
        return Diagnostic{
            message, remedy, {}, 1 + static_cast<int>(std::count(bytes.begin(), bytes.begin() + offset, '\n'))};
    };
    if (decode_text(bytes, {LineEnds::raw, false}) != bytes)
        return fault_at(0, "the file starts with a byte-order mark", "save it as UTF-8 without one");
    const std::size_t carriage_return = bytes.find('\r');
    const std::size_t space = std::min(bytes.find(" \n"), bytes.find("\t\n"));
    if (carriage_return < space)
        return fault_at(carriage_return, "the line ends with CR", "save the file with LF line ends");
    if (space != std::string_view::npos) return fault_at(space, "the line ends with white space", "remove it");
    if (!bytes.empty() && !bytes.ends_with('\n'))
        return fault_at(bytes.size(), "the last line has no newline", "add one");
    if (!bytes.ends_with("\n\n") && bytes != "\n") return std::nullopt;
    const auto instance = spec ? read_input(*spec, bytes) : failure("");
    if (instance && std::ranges::count(write_input(*spec, *instance), '\n') == std::ranges::count(bytes, '\n'))
        return std::nullopt;
    return fault_at(bytes.size() - 1, "the input ends with a blank line", "remove it");
}

}  // namespace gavel
