#include <algorithm>

#include "base/display.hpp"
#include "spec/limits.hpp"
#include "spec/read_token.hpp"
#include "spec/spec.hpp"
#include "spec/structure.hpp"
#include "spec/write.hpp"

namespace gavel {
namespace {

using Kind = SpecItem::Kind;

std::string quoted_token(std::string_view token) {
    return "'" + cut_to_width(printable(replace_all(token.substr(0, 200), "\t", "\\t")), 40) + "'";
}

/// Each step returns false once the input is found illegal. Shrinking reads many such, so nothing is thrown.
class InputReader {
public:
    InputReader(const Spec& spec, std::string_view text) : spec_(spec), rest_(text), variables_(spec.slots) {}

    Result<Instance> read() {
        Instance instance;
        if (block(spec_.lines, instance) && finish()) return instance;
        return tl::unexpected(std::move(fault_));
    }

private:
    bool fail(std::string message, int line = 0) {
        fault_ = {
            std::move(message), "correct the input, or the spec if the input is right", {}, line ? line : number_};
        return false;
    }

    bool spend(__int128_t values) {
        values = std::max<__int128_t>(values, 1);
        if (values > values_left_) {
            return fail("the input is larger than the limit of " + count_of(max_input_values, "value"));
        }
        values_left_ -= static_cast<std::int64_t>(values);
        return true;
    }

    bool compute(const SpecItem& item, const Expression& expression, std::int64_t& value) {
        const auto result = evaluate(expression, variables_);
        value = result.value_or(0);
        return result || fail("the spec overflows 64 bits or divides by zero in a bound of " + item.name);
    }

    bool length(const SpecItem& item, const Expression& expression, std::int64_t least, std::int64_t& value) {
        if (!compute(item, expression, value)) return false;
        return value >= least ||
               fail("the size of " + item.name + " is " + std::to_string(value) + ", below " + std::to_string(least));
    }

    bool bounds_of(const SpecItem& item, Interval& bounds) {
        return compute(item, item.domain.low, bounds.low) && compute(item, item.domain.high, bounds.high);
    }

    bool begin_line(const SpecItem& item) {
        ++number_;
        if (rest_.empty()) return fail("the input ends before a line of " + item.name);
        line_ = rest_.substr(0, rest_.find('\n'));
        rest_.remove_prefix(std::min(line_.size() + 1, rest_.size()));
        line_ = line_.substr(0, line_.find_last_not_of(" \t") + 1);
        return true;
    }

    bool end_line(const SpecItem& item) {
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
        const bool is_word = domain.kind == Domain::Kind::word;
        if (line_.empty() && !(is_word && bounds.low <= 0)) return fail("the line ends before " + label());
        if (line_.starts_with(' ')) return fail("there is an extra space before " + label());
        const std::string_view text = line_.substr(0, line_.find(' '));
        line_.remove_prefix(std::min(text.size() + 1, line_.size()));
        std::int64_t value = 0;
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

    static std::string subscript(std::int64_t index) { return "[" + std::to_string(index + 1) + "]"; }

    bool block(const SpecBlock& lines, Instance& instance) {
        for (const SpecLine& line : lines) {
            const bool is_shared = !makes_own_lines(line.front());
            if (is_shared && !begin_line(line.front())) return false;
            for (const SpecItem& item : line) {
                if (!read_item(item, instance.emplace_back())) return false;
            }
            if (is_shared && !end_line(line.back())) return false;
        }
        return true;
    }

    bool read_item(const SpecItem& item, Datum& datum) {
        if (item.kind == Kind::scalar) return scalar(item, datum);
        const bool needs_root = item.kind == Kind::tree || item.kind == Kind::parents;
        std::int64_t count = 0;
        if (!length(item, item.count, needs_root, count)) return false;
        if (item.kind == Kind::array) return array(item, count, datum);
        if (item.kind == Kind::matrix) return matrix(item, count, datum);
        if (item.kind == Kind::parents) return parents(item, count, datum);
        if (item.kind == Kind::repeat) return repeat(item, count, datum);
        return edges(item, count, datum);
    }

    bool scalar(const SpecItem& item, Datum& datum) {
        Interval bounds;
        if (!bounds_of(item, bounds) || !spend(1)) return false;
        if (!token(item.domain, bounds, datum, [&] { return item.name; })) return false;
        if (item.slot) variables_[*item.slot] = datum.numbers.front();
        return true;
    }

    bool array(const SpecItem& item, std::int64_t count, Datum& datum) {
        Interval bounds;
        if (!bounds_of(item, bounds) || !spend(count)) return false;
        for (std::int64_t i = 0; i < count; ++i) {
            if (!token(item.domain, bounds, datum, [&] { return item.name + subscript(i); })) return false;
        }
        const auto fault = order_fault(item, datum.numbers);
        return !fault || fail(fault->message);
    }

    bool matrix(const SpecItem& item, std::int64_t rows, Datum& datum) {
        Interval bounds;
        std::int64_t width = 0;
        if (!length(item, item.width, 0, width) || !bounds_of(item, bounds)) return false;
        if (!spend(__int128_t{rows} * std::max<std::int64_t>(width, 1))) return false;
        for (std::int64_t row = 0; row < rows; ++row) {
            if (!begin_line(item)) return false;
            for (std::int64_t column = 0; column < width; ++column) {
                const auto label = [&] { return item.name + subscript(row) + (width > 1 ? subscript(column) : ""); };
                if (!token(item.domain, bounds, datum, label)) return false;
            }
            if (!end_line(item)) return false;
        }
        return true;
    }

    bool parents(const SpecItem& item, std::int64_t vertices, Datum& datum) {
        if (!spend(vertices - 1)) return false;
        for (std::int64_t vertex = 2; vertex <= vertices; ++vertex) {
            const auto label = [&] { return "the parent of " + std::to_string(vertex) + " in " + item.name; };
            if (!token(vertex_, {1, vertex - 1}, datum, label)) return false;
        }
        return true;
    }

    bool edges(const SpecItem& item, std::int64_t vertices, Datum& datum) {
        std::int64_t count = vertices - 1;
        if (item.kind == Kind::graph && !length(item, item.width, 0, count)) return false;
        if (item.connected && count < vertices - 1) {
            return fail(item.name + " is not connected: " + std::to_string(vertices) + " vertices need more than " +
                        count_of(count, "edge"));
        }
        Interval bounds;
        if (!bounds_of(item, bounds) || !spend(__int128_t{count} * (item.weighted ? 3 : 2))) return false;
        const int first_line = number_ + 1;
        const auto vertex = [&] { return "a vertex of " + item.name; };
        const auto weight = [&] { return "a weight of " + item.name; };
        for (std::int64_t i = 0; i < count; ++i) {
            if (!begin_line(item)) return false;
            for (int end = 0; end < 2; ++end) {
                if (!token(vertex_, {1, vertices}, datum, vertex)) return false;
            }
            if ((item.weighted && !token(item.domain, bounds, datum, weight)) || !end_line(item)) return false;
        }
        const auto fault = graph_fault(item, vertices, datum.numbers);
        return !fault || fail(fault->message, first_line + static_cast<int>(fault->index));
    }

    bool repeat(const SpecItem& item, std::int64_t rounds, Datum& datum) {
        if (!spend(rounds)) return false;
        struct Total {
            std::int64_t most = 0;
            __int128_t sum = 0;
            /// Since where it has been too large. Negative terms may yet bring it back.
            int line = 0;
        };
        std::vector<Total> totals(item.sums.size());
        for (std::size_t i = 0; i < totals.size(); ++i) {
            if (!compute(item, item.sums[i].most, totals[i].most)) return false;
        }
        for (std::int64_t round = 0; round < rounds; ++round) {
            const int first_line = number_ + 1;
            if (!block(item.body, datum.rounds.emplace_back())) return false;
            for (std::size_t i = 0; i < totals.size(); ++i) {
                std::int64_t term = 0;
                if (!compute(item, item.sums[i].term, term)) return false;
                if (totals[i].sum <= totals[i].most) totals[i].line = first_line;
                totals[i].sum += term;
            }
        }
        for (const Total& total : totals) {
            if (total.sum <= total.most) continue;
            const std::string sum =
                total.sum > INT64_MAX ? "past 64 bits" : std::to_string(static_cast<std::int64_t>(total.sum));
            return fail("the sum over all rounds is " + sum + ", above the bound " + std::to_string(total.most),
                        total.line);
        }
        return true;
    }

    const Spec& spec_;
    const Domain vertex_;
    std::string_view rest_;
    /// What is left of the current line, and its number.
    std::string_view line_;
    int number_ = 0;
    std::int64_t values_left_ = max_input_values;
    std::vector<std::int64_t> variables_;
    Diagnostic fault_;
};

}  // namespace

Result<Instance> read_input(const Spec& spec, Reader& text) {
    const std::string bytes = read_all(text, max_input_bytes + 1);
    if (bytes.size() > max_input_bytes) {
        return failure("the input is larger than the limit of " + std::to_string(max_input_bytes >> 20) + " MiB",
                       "check it with a validator program");
    }
    return InputReader(spec, bytes).read();
}

}  // namespace gavel
