#include <fmt/core.h>

#include <charconv>

#include "base/display.hpp"
#include "spec/graph.hpp"
#include "spec/primes.hpp"
#include "spec/scanner.hpp"
#include "spec/spec.hpp"

namespace gavel {
namespace {

bool is_digits(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, is_digit);
}

bool is_plain_number(std::string_view text) {
    if (text.starts_with('-')) text.remove_prefix(1);
    return is_digits(text) && (text.size() == 1 || text.front() != '0');
}

std::string token_text(const Domain& domain, Int value) {
    std::string text;
    write_token(text, domain, value);
    return text;
}

std::string bound_fault(const Domain& domain, Interval bounds, bool is_below) {
    return is_below ? "below the lower bound " + token_text(domain, bounds.low)
                    : "above the upper bound " + token_text(domain, bounds.high);
}

std::string read_digits(std::string_view digits, const Domain& domain, Interval bounds, Int& value) {
    if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc()) {
        return bound_fault(domain, bounds, digits.front() == '-');
    }
    if (value == 0 && digits.front() == '-') return "but zero has no sign";
    if (value < bounds.low || value > bounds.high) return bound_fault(domain, bounds, value < bounds.low);
    return domain.only_primes() && !is_prime(value) ? "which is not prime" : std::string();
}

std::string read_integer(std::string_view token, const Domain& domain, Interval bounds, Int& value) {
    if (!is_plain_number(token)) return "not a plain integer: digits, with no plus sign or leading zero";
    return read_digits(token, domain, bounds, value);
}

std::string read_choice(std::string_view token, const Strings& choices, Int& value) {
    value = std::ranges::find(choices, token) - choices.begin();
    return value < std::ssize(choices) ? "" : "not one of " + cut_to_width(join(choices, ", "), 80);
}

std::string read_real(std::string_view token, RealDomain real, Interval bounds, Int& value) {
    const std::string_view whole = token.substr(0, token.find('.'));
    const std::string_view fraction = token.substr(std::min(whole.size() + 1, token.size()));
    if (!is_plain_number(whole) || (whole.size() < token.size() && !is_digits(fraction))) {
        return "not a plain decimal number";
    }
    if (std::ssize(fraction) > real.decimals) return "with more than " + count_of(real.decimals, "decimal");
    std::string digits(whole);
    digits.append(fraction).append(real.decimals - fraction.size(), '0');
    return read_digits(digits, {real}, bounds, value);
}

std::string read_word(std::string_view token, const WordDomain& domain, Interval bounds, Int& length) {
    length = std::ssize(token);
    if (const std::size_t at = token.find_first_not_of(domain.alphabet); at != std::string_view::npos) {
        return fmt::format("whose character {}, '{}', is not one of {}", at + 1, printable(token.substr(at, 1)),
                           domain.alphabet);
    }
    if (length >= bounds.low && length <= bounds.high) return {};
    return fmt::format("whose length {} is {}", length, bound_fault({}, bounds, length < bounds.low));
}

/// Sets `value` to what the token stands for, or to a word's length. Returns why the token is not legal, as in
/// "above the upper bound 9", or an empty string.
std::string read_token(std::string_view token, const Domain& domain, Interval bounds, Int& value) {
    const auto integer = [&] { return read_integer(token, domain, bounds, value); };
    return visit_cases(
        domain.kind, [&](IntegerDomain) { return integer(); }, [&](PrimeDomain) { return integer(); },
        [&](RealDomain real) { return read_real(token, real, bounds, value); },
        [&](const ChoiceDomain& choice) { return read_choice(token, choice.choices, value); },
        [&](const WordDomain& word) { return read_word(token, word, bounds, value); });
}

std::string quoted_token(std::string_view token) {
    return "'" + cut_to_width(printable(replace_all(token.substr(0, 200), "\t", "\\t")), 40) + "'";
}

/// Checks a text against a spec, and collects its values. Each step returns false once the input is found illegal;
/// nothing is thrown, since shrinking reads many illegal inputs.
class InputReader {
public:
    InputReader(const Spec& spec, std::string_view text) : spec_(spec), rest_(text), variables_(spec.slots) {}

    Result<Instance> read() {
        Instance instance;
        if (block(spec_.lines, instance) && finish()) return instance;
        return tl::unexpected(*fault_);
    }

private:
    /// Keeps only the first fault.
    bool fail(const std::string& message, int line = 0) {
        if (!fault_)
            fault_ = {message, "correct the input, or the spec if the input is right", {}, line ? line : number_};
        return false;
    }

    /// Also false after a fault in `compute` or `length`, so each item calls it before it uses their results.
    bool spend(Wide values) {
        if (fault_) return false;
        values = std::max<Wide>(values, 1);
        if (values > values_left_) {
            return fail("the input is larger than the limit of " + count_of(max_input_values, "value"));
        }
        values_left_ -= static_cast<Int>(values);
        return true;
    }

    Int compute(const ItemLabel& item, const Expression& expression) {
        const auto value = evaluate(expression, variables_);
        if (!value) fail("the spec overflows 64 bits or divides by zero in a bound of " + item.name);
        return value.value_or(0);
    }

    Int length(const ItemLabel& item, const Expression& expression, Int least = 0) {
        const Int value = compute(item, expression);
        if (value < least) fail(fmt::format("the size of {} is {}, below {}", item.name, value, least));
        return std::max(value, least);
    }

    Interval bounds_of(const ItemLabel& item, const Domain& domain) {
        return {compute(item, domain.low), compute(item, domain.high)};
    }

    bool begin_line(const ItemLabel& item) {
        ++number_;
        if (rest_.empty()) return fail("the input ends before a line of " + item.name);
        line_ = rest_.substr(0, rest_.find('\n'));
        rest_.remove_prefix(std::min(line_.size() + 1, rest_.size()));
        line_ = line_.substr(0, line_.find_last_not_of(" \t") + 1);
        return true;
    }

    bool end_line(const ItemLabel& item) {
        return line_.empty() || fail("the line should end after " + item.name + ", but has " + quoted_token(line_));
    }

    bool finish() {
        const std::size_t at = rest_.find_first_not_of(" \t\n");
        if (at == std::string_view::npos) return true;
        number_ += 1 + std::count(rest_.begin(), rest_.begin() + at, '\n');
        return fail("the input should have ended, but has " +
                    quoted_token(rest_.substr(at, rest_.find('\n', at) - at)));
    }

    /// `label` names the token, and is called only for a message.
    template <class Label>
    bool token(const Domain& domain, Interval bounds, Datum& datum, const Label& label) {
        const bool is_word = domain.is_word();
        if (line_.empty() && !(is_word && bounds.low <= 0)) return fail("the line ends before " + label());
        if (line_.starts_with(' ')) return fail("there is an extra space before " + label());
        const std::string_view text = line_.substr(0, line_.find(' '));
        line_.remove_prefix(std::min(text.size() + 1, line_.size()));
        Int value = 0;
        if (const std::string fault = read_token(text, domain, bounds, value); !fault.empty()) {
            return fail(label() + " is " + quoted_token(text) + ", " + fault);
        }
        if (!is_word) {
            datum.numbers.push_back(value);
            return true;
        }
        datum.words.emplace_back(text);
        return value <= 1 || spend(value - 1);
    }

    bool block(const SpecBlock& lines, Instance& instance) {
        for (const SpecLine& line : lines) {
            const bool is_shared = !makes_own_lines(line.front());
            if (is_shared && !begin_line(label_of(line.front()))) return false;
            for (const SpecItem& item : line) {
                Datum& datum = instance.emplace_back();
                if (!std::visit([&](const auto& kind) { return read_item(kind, datum); }, item)) return false;
            }
            if (is_shared && !end_line(label_of(line.back()))) return false;
        }
        return true;
    }

    bool single_token(const ItemLabel& item, const Domain& domain, Datum& datum) {
        const Interval bounds = bounds_of(item, domain);
        return spend(1) && token(domain, bounds, datum, [&] { return item.name; });
    }

    bool read_item(const ScalarItem& item, Datum& datum) { return single_token(item, item.domain, datum); }

    bool read_item(const VariableItem& item, Datum& datum) {
        if (!single_token(item, item.domain, datum)) return false;
        variables_[item.slot] = datum.numbers.front();
        return true;
    }

    bool read_item(const ArrayItem& item, Datum& datum) {
        const Int count = length(item, item.length);
        const Interval bounds = bounds_of(item, item.domain);
        if (!spend(count)) return false;
        for (Int i = 1; i <= count; ++i) {
            if (!token(item.domain, bounds, datum, [&] { return fmt::format("{}[{}]", item.name, i); })) return false;
        }
        return check_order(item, datum.numbers);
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

    bool read_item(const MatrixItem& item, Datum& datum) {
        const Int rows = length(item, item.rows);
        const Int width = length(item, item.columns);
        const Interval bounds = bounds_of(item, item.domain);
        if (!spend(Wide{rows} * std::max<Int>(width, 1))) return false;
        for (Int row = 1; row <= rows; ++row) {
            if (!begin_line(item)) return false;
            for (Int column = 1; column <= width; ++column) {
                const auto label = [&] {
                    return fmt::format(fmt::runtime(width > 1 ? "{}[{}][{}]" : "{}[{}]"), item.name, row, column);
                };
                if (!token(item.domain, bounds, datum, label)) return false;
            }
            if (!end_line(item)) return false;
        }
        return true;
    }

    bool read_item(const ParentsItem& item, Datum& datum) {
        const Int vertices = length(item, item.vertices, 1);
        if (!spend(vertices - 1)) return false;
        for (Int vertex = 2; vertex <= vertices; ++vertex) {
            const auto label = [&] { return fmt::format("the parent of {} in {}", vertex, item.name); };
            if (!token(vertex_, {1, vertex - 1}, datum, label)) return false;
        }
        return true;
    }

    bool read_item(const TreeItem& item, Datum& datum) {
        const Int vertices = length(item, item.vertices, 1);
        return edges(item, vertices, vertices - 1, datum);
    }

    bool read_item(const GraphItem& item, Datum& datum) {
        const Int vertices = length(item, item.vertices);
        const Int count = length(item, item.edges);
        if (item.rules.connected && count < vertices - 1) {
            return fail(fmt::format("{} is not connected: {} vertices need more than {}", item.name, vertices,
                                    count_of(count, "edge")));
        }
        return edges(item, vertices, count, datum);
    }

    template <class Item>
    bool edges(const Item& item, Int vertices, Int count, Datum& datum) {
        const Interval bounds = item.weight ? bounds_of(item, *item.weight) : Interval{};
        if (!spend(Wide{count} * item.numbers_per_edge())) return false;
        const int first_line = number_ + 1;
        const auto vertex = [&] { return "a vertex of " + item.name; };
        const auto weight = [&] { return "a weight of " + item.name; };
        for (Int i = 0; i < count; ++i) {
            if (!begin_line(item)) return false;
            for (int end = 0; end < 2; ++end) {
                if (!token(vertex_, {1, vertices}, datum, vertex)) return false;
            }
            if ((item.weight && !token(*item.weight, bounds, datum, weight)) || !end_line(item)) return false;
        }
        const auto fault = edges_fault(item, vertices, unpack_edges(item, datum.numbers));
        return !fault || fail(fault->message, first_line + static_cast<int>(fault->index));
    }

    bool read_item(const RepeatItem& item, Datum& datum) {
        const Int rounds = length(item, item.count);
        if (!spend(rounds)) return false;
        /// One bounded sum over the rounds so far.
        struct Total {
            Int most = 0;
            Wide sum = 0;
            /// The line since which it has been too large. Negative terms may yet bring it back.
            int line = 0;
        };
        std::vector<Total> totals;
        totals.reserve(item.sums.size());
        for (const SumBound& sum : item.sums) totals.push_back({compute(item, sum.most)});
        if (fault_) return false;
        for (Int round = 0; round < rounds; ++round) {
            const int first_line = number_ + 1;
            if (!block(item.body, datum.rounds.emplace_back())) return false;
            for (std::size_t i = 0; i < totals.size(); ++i) {
                if (totals[i].sum <= totals[i].most) totals[i].line = first_line;
                totals[i].sum += compute(item, item.sums[i].term);
            }
            if (fault_) return false;
        }
        for (const Total& total : totals) {
            if (total.sum <= total.most) continue;
            const std::string sum =
                total.sum > INT64_MAX ? "past 64 bits" : std::to_string(static_cast<Int>(total.sum));
            return fail(fmt::format("the sum over all rounds is {}, above the bound {}", sum, total.most), total.line);
        }
        return true;
    }

    const Spec& spec_;
    const Domain vertex_{};
    std::string_view rest_;
    /// What is left of the current line, and its number.
    std::string_view line_;
    int number_ = 0;
    Int values_left_ = max_input_values;
    Numbers variables_;
    std::optional<Diagnostic> fault_;
};

}  // namespace

Result<Instance> read_input(const Spec& spec, Reader& text) {
    return read_input(spec, read_all(text, max_input_bytes + 1));
}

Result<Instance> read_input(const Spec& spec, std::string_view text) {
    if (text.size() > max_input_bytes) {
        return failure("the input is larger than the limit of " + std::to_string(max_input_bytes >> 20) + " MiB",
                       "check it with a validator program");
    }
    return InputReader(spec, text).read();
}

}  // namespace gavel
