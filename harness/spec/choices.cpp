#include "spec/choices.hpp"

#include <algorithm>
#include <set>

#include "spec/forecast.hpp"
#include "spec/primes.hpp"
#include "spec/vertex_groups.hpp"

namespace gavel {
namespace {

using Int = std::int64_t;
using Kind = SpecItem::Kind;
using Order = SpecItem::Order;

constexpr std::size_t most_decisions = 2000;
constexpr std::size_t most_work = 200'000;
constexpr std::size_t most_prime_lists = 10'000;
/// A longer input opens many more inputs than a larger value does, so it waits longer.
constexpr std::uint32_t size_cost = 2;

/// The values of a range in the order 0, 1, -1, 2, -2 and so on.
std::optional<Int> nth_simplest(Int low, Int high, Int index) {
    if (low > high || static_cast<std::uint64_t>(index) > static_cast<std::uint64_t>(high) - low) return std::nullopt;
    if (low >= 0) return low + index;
    if (high <= 0) return high - index;
    const Int paired = -std::max(low, -high);
    if ((index + 1) / 2 <= paired) return index % 2 != 0 ? (index + 1) / 2 : -index / 2;
    return high > paired ? index - paired : paired - index;
}

/// After a dead end or a limit it makes no more decisions, and its loops wind down.
class Chooser {
public:
    Chooser(const Spec& spec, const std::vector<std::uint32_t>& choices, PrimeLists& primes)
        : choices_(choices), primes_(primes), variables_(spec.slots), allowances_(spec.slots) {}

    Chosen run(const SpecBlock& lines) {
        result_.instance = block(lines);
        return std::move(result_);
    }

private:
    bool going() const { return result_.outcome == Chosen::Outcome::made; }

    void stop(Chosen::Outcome outcome = Chosen::Outcome::dead_end) {
        if (going()) result_.outcome = outcome;
    }

    bool spend(std::size_t work = 1) {
        result_.work += work;
        if (result_.work > most_work || position_ > most_decisions) stop(Chosen::Outcome::too_large);
        return going();
    }

    Int value_of(const Expression& expression) {
        const auto value = evaluate(expression, variables_);
        if (!value) stop();
        return value.value_or(0);
    }

    Int count_in(const Expression& expression, Int least = 0) {
        const Int count = value_of(expression);
        if (count < least) stop();
        return std::max(count, least);
    }

    /// `option(i)` is the i-th option, if there is one.
    template <class Option>
    Int decide(Option option, std::uint32_t cost = 1) {
        if (!spend()) return 0;
        const Int index = position_ < choices_.size() ? choices_[position_] : 0;
        const std::optional<Int> value = option(index);
        if (!value) stop();
        if (value && position_ + 1 >= choices_.size() && option(index + 1)) {
            result_.branches.push_back({position_, cost});
        }
        ++position_;
        return value.value_or(0);
    }

    Int decide_between(Int low, Int high, std::uint32_t cost = 1) {
        return decide([&](Int index) { return nth_simplest(low, high, index); }, cost);
    }

    template <class Option, class Allowed>
    Int decide_where(Option option, Allowed allowed) {
        return decide([&](Int index) -> std::optional<Int> {
            for (Int i = 0; spend(); ++i) {
                const auto value = option(i);
                if (!value || (allowed(*value) && index-- == 0)) return value;
            }
            return std::nullopt;
        });
    }

    std::optional<Int> nth_value(const Domain& domain, Int low, Int high, Int index) {
        if (domain.kind != Domain::Kind::prime) return nth_simplest(low, high, index);
        if (primes_.size() > most_prime_lists) primes_.clear();
        low = std::max<Int>(low, 2);
        auto& found = primes_[low];
        for (Int last = found.empty() ? low - 1 : found.back(); std::ssize(found) <= index;) {
            if (last >= high || !spend()) return std::nullopt;
            if (is_prime(++last)) found.push_back(last);
        }
        return found[index] <= high ? std::optional(found[index]) : std::nullopt;
    }

    void tokens(const Domain& domain, Int count, Order order, Datum& datum) {
        if (count == 0) return;
        Int low = value_of(domain.low);
        const Int high = value_of(domain.high);
        if (domain.kind == Domain::Kind::word) {
            for (; count > 0 && going(); --count) datum.words.push_back(word(domain.alphabet, low, high));
            return;
        }
        const auto option = [&](Int index) { return nth_value(domain, low, high, index); };
        if ((order == Order::distinct || order == Order::increasing) && !option(count - 1)) stop();
        for (std::set<Int> used; count > 0 && going(); --count) {
            if (order == Order::distinct) {
                datum.numbers.push_back(decide_where(option, [&](Int value) { return !used.contains(value); }));
                used.insert(datum.numbers.back());
                continue;
            }
            const Int top = order == Order::increasing ? high - (count - 1) : high;
            datum.numbers.push_back(decide([&](Int index) { return nth_value(domain, low, top, index); }));
            if (order != Order::any && count > 1) low = datum.numbers.back() + (order == Order::increasing ? 1 : 0);
        }
    }

    std::string word(const std::string& alphabet, Int shortest, Int longest) {
        std::string text;
        for (Int left = decide_between(std::max<Int>(shortest, 0), longest, size_cost); left > 0 && going(); --left) {
            text += alphabet[decide_between(0, std::ssize(alphabet) - 1)];
        }
        return text;
    }

    void variable(const SpecItem& item, Datum& datum) {
        const Int low = value_of(item.domain.low);
        Int high = value_of(item.domain.high);
        // A sum's allowance binds only if no later round can give some back.
        const bool binds = allowances_[*item.slot] && item.domain.low.kind == Expression::Kind::constant && low >= 0;
        if (binds) high = std::min(high, *allowances_[*item.slot]);
        const Int value =
            decide([&](Int index) { return nth_value(item.domain, low, high, index); }, item.is_size ? size_cost : 1);
        if (binds && going()) *allowances_[*item.slot] -= value;
        datum.numbers.push_back(variables_[*item.slot] = value);
    }

    bool reaches(const std::set<std::pair<Int, Int>>& edges, Int from, Int to) {
        std::set<Int> seen{from};
        for (std::vector<Int> open{from}; !open.empty();) {
            const Int u = open.back();
            open.pop_back();
            for (auto edge = edges.lower_bound({u, 0}); edge != edges.end() && edge->first == u && spend(); ++edge) {
                if (seen.insert(edge->second).second) open.push_back(edge->second);
            }
        }
        return seen.contains(to);
    }

    void edges(const SpecItem& item, Datum& datum) {
        const bool tree = item.kind == Kind::tree;
        const bool connected = tree || item.connected;
        const Int vertices = count_in(item.count, tree ? 1 : 0);
        Int left = tree ? vertices - 1 : count_in(item.width);
        if (!spend(std::min<std::size_t>(vertices, most_work + 1))) return;
        if (left > most_edges(item, vertices)) stop();
        if (connected && left < vertices - 1) stop();
        VertexGroups groups(vertices);
        std::set<std::pair<Int, Int>> made;
        const auto vertex = [&](Int index) { return nth_simplest(1, vertices, index); };
        const auto may_link = [&](Int u, Int v) {
            if (u == v || made.contains({u, v}) || (!item.directed && made.contains({v, u}))) return false;
            if (connected && left < groups.count() && groups.leader(u) == groups.leader(v)) return false;
            return !item.acyclic || !reaches(made, v, u);
        };
        for (; left > 0; --left) {
            const Int u = decide_where(vertex, [&](Int from) {
                for (Int to = 1; to <= vertices && spend(); ++to) {
                    if (may_link(from, to)) return true;
                }
                return false;
            });
            const Int v = decide_where(vertex, [&](Int to) { return may_link(u, to); });
            if (!going()) return;
            made.emplace(u, v);
            groups.join(u, v);
            datum.numbers.insert(datum.numbers.end(), {u, v});
            if (item.weighted) tokens(item.domain, 1, Order::any, datum);
        }
    }

    void rounds(const SpecItem& item, Datum& datum) {
        for (const auto& sum : item.sums) {
            if (sum.term.kind == Expression::Kind::variable) allowances_[sum.term.value] = value_of(sum.most);
        }
        for (Int left = count_in(item.count); left > 0 && spend(); --left) datum.rounds.push_back(block(item.body));
        for (const auto& sum : item.sums) {
            if (sum.term.kind == Expression::Kind::variable) allowances_[sum.term.value].reset();
        }
    }

    void fill(const SpecItem& item, Datum& datum) {
        switch (item.kind) {
            case Kind::scalar:
                return item.slot ? variable(item, datum) : tokens(item.domain, 1, Order::any, datum);
            case Kind::array:
                return tokens(item.domain, count_in(item.count), item.order, datum);
            case Kind::matrix:
                for (Int left = count_in(item.count); left > 0 && spend(); --left) {
                    tokens(item.domain, count_in(item.width), Order::any, datum);
                }
                return;
            case Kind::parents:
                for (Int child = 2, last = count_in(item.count, 1); child <= last && going(); ++child) {
                    datum.numbers.push_back(decide_between(1, child - 1));
                }
                return;
            case Kind::tree:
            case Kind::graph:
                return edges(item, datum);
            case Kind::repeat:
                return rounds(item, datum);
        }
    }

    Instance block(const SpecBlock& lines) {
        Instance instance;
        for (const auto& line : lines) {
            for (const auto& item : line) {
                if (going()) fill(item, instance.emplace_back());
            }
        }
        return instance;
    }

    const std::vector<std::uint32_t>& choices_;
    PrimeLists& primes_;
    std::vector<Int> variables_;
    std::vector<std::optional<Int>> allowances_;
    std::uint32_t position_ = 0;
    Chosen result_;
};

}  // namespace

Chosen follow_choices(const Spec& spec, const std::vector<std::uint32_t>& choices, PrimeLists& primes) {
    return Chooser(spec, choices, primes).run(spec.lines);
}

}  // namespace gavel
