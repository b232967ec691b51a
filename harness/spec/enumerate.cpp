#include "spec/enumerate.hpp"

#include <queue>

#include "spec/choices.hpp"
#include "spec/spec.hpp"

namespace gavel {
namespace {

constexpr std::size_t most_nodes = 1'000'000;
constexpr std::size_t most_work_per_input = 2'000'000;
/// What following any list of choices costs, however short.
constexpr std::size_t work_per_attempt = 20;

/// The choices of `prefix`, then zeros up to `position`, then `choice`. Node 0 is the empty list.
struct Node {
    std::uint32_t prefix = 0;
    std::uint32_t position = 0;
    std::uint32_t choice = 0;
};

}  // namespace

/// A best-first search of the lists of choices. A list is reached only from the one whose last nonzero choice is one
/// lower, so none comes twice.
struct Enumerator::State {
    using CostAndNode = std::pair<std::uint32_t, std::uint32_t>;

    const Spec& spec;
    std::vector<Node> nodes{Node{}};
    std::priority_queue<CostAndNode, std::vector<CostAndNode>, std::greater<>> open{};
    PrimeLists primes{};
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
    for (std::size_t work = 0; !state.ended && !state.open.empty() && work < most_work_per_input;) {
        const auto cheapest = state.open.top();
        state.open.pop();
        const Chosen chosen = follow_choices(state.spec, state.choices_of(cheapest.second), state.primes);
        work += chosen.work + work_per_attempt;
        if (chosen.outcome == Chosen::Outcome::too_large) {
            state.skipped_some = true;
            continue;
        }
        state.open_branches(cheapest, chosen.branches);
        if (chosen.outcome == Chosen::Outcome::dead_end) continue;
        std::string text = write_input(state.spec, chosen.instance);
        MemoryReader reader(text);
        if (read_input(state.spec, reader)) return text;
        work += text.size() + work_per_attempt;
    }
    state.ended = true;
    return std::nullopt;
}

bool Enumerator::exhausted() const {
    return state_->ended && state_->open.empty() && !state_->skipped_some;
}

}  // namespace gavel
