#include "spec/enumerate.hpp"

#include <queue>
#include <set>

#include <unordered_set>
#include "spec/graph.hpp"
#include "spec/instance.hpp"
#include "spec/primes.hpp"
#include "spec/rounds.hpp"
#include "spec/spec.hpp"

namespace gavel {
namespace {

/// A place where an input could have taken its next option.
struct Branch {
    std::uint32_t position = 0;
    std::uint32_t cost = 0;
};

/// The result of following one list of choices.
struct BuiltInput {
    enum class Outcome { made, dead_end, too_large };

    Outcome outcome = Outcome::made;
    Instance instance{};
    std::vector<Branch> branches{};
    std::size_t work = 0;
};

/// For each lower bound, the primes found from it so far.
using PrimeLists = std::map<Int, Numbers>;

constexpr std::size_t most_decisions = 2000;
constexpr std::size_t most_work_per_attempt = 200'000;
constexpr std::size_t most_prime_lists = 10'000;
/// A longer input opens many more inputs than a larger value does, so it waits longer.
constexpr std::uint32_t size_cost = 2;

/// The values of a range in the order 0, 1, -1, 2, -2 and so on.
OptionalInt nth_simplest(Int low, Int high, Int index) {
    if (low > high || static_cast<std::uint64_t>(index) > static_cast<std::uint64_t>(high) - low) return std::nullopt;
    if (low >= 0) return low + index;
    if (high <= 0) return high - index;
    const Int paired = -std::max(low, -high);
    if ((index + 1) / 2 <= paired) return index % 2 != 0 ? (index + 1) / 2 : -index / 2;
    return high > paired ? index - paired : paired - index;
}

/// Makes an input by taking option `choices[i]` at its i-th decision, and option 0, the simplest, after those.
/// Every legal input comes from one list of choices. The result may still break a rule that spans several tokens.
/// After a dead end or a limit it makes no more decisions.
class InputBuilder {
public:
    InputBuilder(const Spec& spec, const std::vector<std::uint32_t>& choices, PrimeLists& primes)
        : choices_(choices), primes_(primes), bindings_(spec.slots), allowances_(spec.slots) {}

    BuiltInput run(const SpecBlock& items) {
        result_.instance = block(items);
        return std::move(result_);
    }

private:
    bool is_running() const { return result_.outcome == BuiltInput::Outcome::made; }

    void stop(BuiltInput::Outcome outcome = BuiltInput::Outcome::dead_end) {
        if (is_running()) result_.outcome = outcome;
    }

    bool spend(std::size_t work = 1) {
        result_.work += work;
        if (result_.work > most_work_per_attempt || position_ > most_decisions) stop(BuiltInput::Outcome::too_large);
        return is_running();
    }

    Int value_of(const Expression& expression) {
        const auto value = evaluate(expression, bindings_);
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
        const OptionalInt value = option(index);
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
        return decide([&](Int index) -> OptionalInt {
            for (Int i = 0;; ++i) {
                if (!spend()) return std::nullopt;
                const auto value = option(i);
                if (!value) return value;
                if (allowed(*value)) --index;
                if (index < 0) return value;
            }
        });
    }

    OptionalInt nth_value(const Domain& domain, Int low, Int high, Int index) {
        if (!domain.only_primes()) return nth_simplest(low, high, index);
        if (primes_.size() > most_prime_lists) primes_.clear();
        low = std::max<Int>(low, 2);
        auto& found = primes_[low];
        Int last = found.empty() ? low - 1 : found.back();
        while (std::ssize(found) <= index) {
            if (last >= high || !spend()) return std::nullopt;
            ++last;
            if (is_prime(last)) found.push_back(last);
        }
        return found[index] <= high ? std::optional(found[index]) : std::nullopt;
    }

    void tokens(const Domain& domain, Int count, ArrayOrder order, Datum& datum) {
        if (count == 0) return;
        Int low = value_of(domain.low);
        const Int high = value_of(domain.high);
        if (domain.is_word()) {
            std::string marks(domain.marks());
            for (Int left = count; left > 0 && is_running(); --left)
                datum.words.push_back(word(domain, {low, high}, marks, clamp_to_int(Wide{left - 1} * high)));
            return;
        }
        const auto option = [&](Int index) { return nth_value(domain, low, high, index); };
        if (order.distinct && !option(count - 1)) stop();
        std::set<Int> used;
        for (; count > 0 && is_running(); --count) {
            if (order.distinct && !order.sorted) {
                datum.numbers.push_back(decide_where(option, [&](Int value) { return !used.contains(value); }));
                used.insert(datum.numbers.back());
                continue;
            }
            const Int top = order.distinct ? high - (count - 1) : high;
            datum.numbers.push_back(decide([&](Int index) { return nth_value(domain, low, top, index); }));
            if (order.sorted && count > 1) low = datum.numbers.back() + (order.distinct ? 1 : 0);
        }
    }

    /// Takes some of the `marks`, and leaves no more than the `later` letters of the item can.
    std::string word(const Domain& domain, Interval lengths, std::string& marks, Int later) {
        if (const auto* text = std::get_if<PatternDomain>(&domain.kind)) {
            const PatternChoices choices{
                [&](Int count) { return count > 1 ? decide_between(0, count - 1) : 0; },
                [&](Interval times) { return decide_between(times.low, times.high, size_cost); }};
            return spend(text->pattern.least_steps) ? spell(text->pattern, choices, most_work_per_attempt) : "";
        }
        const Int length = decide_between(std::max<Int>(lengths.low, 0), lengths.high, size_cost);
        std::string text;
        Int depth = 0;
        for (Int left = length; left > 0 && is_running(); --left) {
            std::string options = Wide{left} + later > std::ssize(marks) ? *domain.traits().alphabet + marks : marks;
            if (std::holds_alternative<BracketsDomain>(domain.kind))
                options = depth == 0 ? "(" : depth == left ? ")" : ")(";
            text += options[decide_between(0, std::ssize(options) - 1)];
            depth += text.back() == '(' ? 1 : -1;
            std::erase(marks, text.back());
        }
        return text;
    }

    void fill(const VariableItem& item, Datum& datum) {
        Int low = value_of(item.domain.low);
        Int high = value_of(item.domain.high);
        low = std::max(low, item.feasible.low);
        // The room for a convex polygon is not known exactly.
        if (!item.is_size) high = std::min(high, item.feasible.high);
        // A sum's allowance binds only if no later round can give some back.
        const bool binds = allowances_[item.slot] && item.domain.low.kind == Expression::Kind::constant && low >= 0;
        if (binds) high = std::min(high, *allowances_[item.slot]);
        const Int value =
            decide([&](Int index) { return nth_value(item.domain, low, high, index); }, item.is_size ? size_cost : 1);
        if (binds && is_running()) *allowances_[item.slot] -= value;
        bindings_.numbers[item.slot] = value;
        datum.numbers.push_back(value);
    }

    bool reaches(const std::set<VertexPair>& edges, Int from, Int to) {
        std::set<Int> seen{from};
        Numbers open{from};
        while (!open.empty()) {
            const Int u = open.back();
            open.pop_back();
            for (auto edge = edges.lower_bound({u, 0}); edge != edges.end() && edge->first == u; ++edge) {
                if (!spend()) break;
                if (seen.insert(edge->second).second) open.push_back(edge->second);
            }
        }
        return seen.contains(to);
    }

    void edges(const EdgeLines& item, GraphRules rules, Int vertices, Int left, Datum& datum) {
        if (!spend(std::min<std::size_t>(vertices, most_work_per_attempt + 1))) return;
        if (left > most_edges(rules, vertices)) stop();
        if (rules.connected && left < vertices - 1) stop();
        datum.size = vertices;
        DisjointSets groups(vertices);
        std::set<VertexPair> made;
        const auto vertex = [&](Int index) { return nth_simplest(1, vertices, index); };
        const auto may_link = [&](Int u, Int v) {
            const bool is_repeated = made.contains({u, v}) || (!rules.directed && made.contains({v, u}));
            if ((u == v && !rules.loops) || (is_repeated && !rules.multi)) return false;
            if (rules.connected && left < groups.count() && groups.root(u) == groups.root(v)) return false;
            return !rules.acyclic || !reaches(made, v, u);
        };
        for (; left > 0; --left) {
            const Int u = decide_where(vertex, [&](Int from) {
                for (Int to = 1; to <= vertices; ++to) {
                    if (!spend()) break;
                    if (may_link(from, to)) return true;
                }
                return false;
            });
            const Int v = decide_where(vertex, [&](Int to) { return may_link(u, to); });
            if (!is_running()) return;
            made.emplace(u, v);
            groups.join(u, v);
            datum.numbers.insert(datum.numbers.end(), {u, v});
            if (item.weight) tokens(*item.weight, 1, {}, datum);
        }
    }

    void fill(const RepeatItem& item, Datum& datum) {
        for (const auto& sum : item.sums) {
            if (sum.term.kind == Expression::Kind::variable) allowances_[sum.term.value] = value_of(sum.most);
        }
        RoundChecker checker(item);
        for (Int left = count_in(item.count); left > 0 && spend(); --left) {
            datum.rounds.push_back(block(item.body));
            if (is_running() && checker.add(bindings_)) stop();
        }
        for (const auto& sum : item.sums) {
            if (sum.term.kind == Expression::Kind::variable) allowances_[sum.term.value].reset();
        }
    }

    void fill(const EitherItem& item, Datum& datum) {
        datum.size = decide_between(0, std::ssize(item.forms) - 1);
        datum.rounds.push_back(block(item.forms[datum.size]));
    }

    void fill(const ConditionItem& item, Datum&) {
        if (!is_met(item.condition, bindings_)) stop();
    }

    void fill(const WordItem& item, Datum& datum) {
        tokens(item.domain, 1, {}, datum);
        bind_item(item, datum, bindings_);
    }

    void fill(const ArrayItem& item, Datum& datum) {
        tokens(item.domain, count_in(item.length), item.order, datum);
        bind_item(item, datum, bindings_);
    }

    void fill(const MatrixItem& item, Datum& datum) {
        datum.size = count_in(item.rows);
        if (!spend(std::min<std::size_t>(datum.size, most_work_per_attempt + 1)) || datum.size == 0)
            return bind_item(item, {}, bindings_);
        tokens(item.domain, clamp_to_int(Wide{datum.size} * count_in(item.columns)), {}, datum);
        if (is_running()) bind_item(item, datum, bindings_);
    }

    void fill(const PolygonItem& item, Datum& datum) {
        tokens(item.coordinate, clamp_to_int(Wide{2} * count_in(item.corners, 3)), {}, datum);
    }

    void fill(const ParentsItem& item, Datum& datum) {
        const Int vertices = count_in(item.vertices, 1);
        for (Int child = 2; child <= vertices && is_running(); ++child) {
            datum.numbers.push_back(decide_between(1, child - 1));
        }
    }

    void fill(const TreeItem& item, Datum& datum) {
        const Int vertices = count_in(item.vertices, 1);
        edges(item, {.connected = true}, vertices, vertices - 1, datum);
    }

    void fill(const GraphItem& item, Datum& datum) {
        edges(item, item.rules, count_in(item.vertices), count_in(item.edges), datum);
    }

    Instance block(const SpecBlock& items) {
        Instance instance;
        for (const SpecItem& item : items) {
            if (is_running()) std::visit([&](const auto& kind) { fill(kind, instance.emplace_back()); }, item);
        }
        return instance;
    }

    const std::vector<std::uint32_t>& choices_;
    PrimeLists& primes_;
    Bindings bindings_;
    std::vector<OptionalInt> allowances_;
    std::uint32_t position_ = 0;
    BuiltInput result_;
};

constexpr std::size_t most_nodes = 1'000'000;
constexpr std::size_t most_work_per_input = 2'000'000;
/// What following any list of choices costs, however short.
constexpr std::size_t work_per_attempt = 20;

}  // namespace

/// A best-first search of the lists of choices. A list is reached only from the one whose last nonzero choice is one
/// lower, so none comes twice.
struct Enumerator::State {
    /// The choices of `prefix`, then zeros up to `position`, then `choice`. Node 0 is the empty list.
    struct Node {
        std::uint32_t prefix = 0;
        std::uint32_t position = 0;
        std::uint32_t choice = 0;
    };
    using CostAndNode = std::pair<std::uint32_t, std::uint32_t>;

    const Spec& spec;
    std::vector<Node> nodes{Node{}};
    std::priority_queue<CostAndNode, std::vector<CostAndNode>, std::greater<>> open{};
    PrimeLists primes{};
    /// Kept only if different choices may give one text.
    std::unordered_set<std::string> given{};
    bool skipped_some = false;
    bool ended = false;

    std::vector<std::uint32_t> choices_of(std::uint32_t node) const {
        std::vector<std::uint32_t> choices(node == 0 ? 0 : nodes[node].position + 1);
        for (; node != 0; node = nodes[node].prefix) choices[nodes[node].position] = nodes[node].choice;
        return choices;
    }

    void open_branches(CostAndNode from, const std::vector<Branch>& branches) {
        const Node last = nodes[from.second];
        for (const Branch& branch : branches) {
            if (nodes.size() >= most_nodes) {
                skipped_some = true;
                return;
            }
            open.emplace(from.first + branch.cost, nodes.size());
            nodes.push_back(branch.position == last.position ? Node{last.prefix, last.position, last.choice + 1}
                                                             : Node{from.second, branch.position, 1});
        }
    }
};

Enumerator::Enumerator(const Spec& spec) : state_(new State{spec}) {
    state_->open.emplace(0, 0);
}

Enumerator::~Enumerator() = default;

std::optional<std::string> Enumerator::next() {
    State& state = *state_;
    std::size_t work = 0;
    while (!state.ended && !state.open.empty() && work < most_work_per_input) {
        const auto cheapest = state.open.top();
        state.open.pop();
        const auto choices = state.choices_of(cheapest.second);
        const BuiltInput built = InputBuilder(state.spec, choices, state.primes).run(state.spec.items);
        work += built.work + work_per_attempt;
        if (built.outcome == BuiltInput::Outcome::too_large) {
            state.skipped_some = true;
            continue;
        }
        state.open_branches(cheapest, built.branches);
        if (built.outcome == BuiltInput::Outcome::dead_end) continue;
        std::string text = write_input(state.spec, built.instance);
        const bool is_new = !state.spec.may_be_ambiguous || state.given.insert(text).second;
        if (is_new && read_input(state.spec, text)) return text;
        work += text.size() + work_per_attempt;
    }
    state.ended = true;
    return std::nullopt;
}

bool Enumerator::exhausted() const {
    return state_->ended && state_->open.empty() && !state_->skipped_some;
}

}  // namespace gavel
