#include "spec/structure.hpp"

#include <algorithm>

#include "spec/vertex_groups.hpp"
#include "spec/write.hpp"

namespace gavel {
namespace {

using Edge = std::pair<std::int64_t, std::int64_t>;

/// The index of the first value that equals an earlier one.
template <class Value>
std::optional<std::size_t> first_repeat(const std::vector<Value>& values) {
    std::vector<Value> sorted = values;
    std::sort(sorted.begin(), sorted.end());
    if (std::adjacent_find(sorted.begin(), sorted.end()) == sorted.end()) return std::nullopt;
    std::vector<bool> seen(values.size());
    for (std::size_t i = 0;; ++i) {
        const auto rank = std::lower_bound(sorted.begin(), sorted.end(), values[i]) - sorted.begin();
        if (seen[rank]) return i;
        seen[rank] = true;
    }
}

/// The index of an edge on a directed cycle. It keeps nothing per vertex, since there may be far more than edges.
std::optional<std::size_t> edge_on_cycle(const std::vector<Edge>& edges) {
    std::vector<Edge> sorted = edges;
    std::sort(sorted.begin(), sorted.end());
    enum class State : char { fresh, open, done };
    // A vertex goes by the position of its first edge.
    std::vector<State> states(sorted.size());
    std::vector<std::pair<std::size_t, std::size_t>> path;
    const auto enter = [&](std::int64_t vertex) {
        const std::size_t at = std::lower_bound(sorted.begin(), sorted.end(), Edge{vertex, 0}) - sorted.begin();
        if (at == sorted.size() || sorted[at].first != vertex || states[at] == State::done) return true;
        if (states[at] == State::open) return false;
        states[at] = State::open;
        path.emplace_back(at, at);
        return true;
    };
    for (const Edge& start : sorted) {
        for (enter(start.first); !path.empty();) {
            const std::size_t vertex = path.back().first, next = path.back().second++;
            if (next == sorted.size() || sorted[next].first != sorted[vertex].first) {
                states[vertex] = State::done;
                path.pop_back();
            } else if (!enter(sorted[next].second)) {
                return std::find(edges.begin(), edges.end(), sorted[next]) - edges.begin();
            }
        }
    }
    return std::nullopt;
}

}  // namespace

std::optional<StructureFault> order_fault(const SpecItem& array, const std::vector<std::int64_t>& values) {
    using enum SpecItem::Order;
    const auto fault = [&](std::size_t index, const std::string& rule) {
        std::string message = array.name + "[" + std::to_string(index + 1) + "] is ";
        write_token(message, array.domain, values[index]);
        return StructureFault{index, message + rule};
    };
    if (array.order == any) return std::nullopt;
    if (array.order == distinct) {
        if (const auto index = first_repeat(values)) return fault(*index, " again, but the values must be distinct");
        return std::nullopt;
    }
    for (std::size_t i = 1; i < values.size(); ++i) {
        if (values[i] > values[i - 1] || (array.order == sorted && values[i] == values[i - 1])) continue;
        std::string rule = " after ";
        write_token(rule, array.domain, values[i - 1]);
        return fault(i, rule + ", but the values must be " + (array.order == sorted ? "sorted" : "increasing"));
    }
    return std::nullopt;
}

std::optional<StructureFault> graph_fault(const SpecItem& graph, std::int64_t vertices,
                                          const std::vector<std::int64_t>& numbers) {
    const std::size_t stride = graph.weighted ? 3 : 2;
    const auto fault = [&](std::size_t index, const std::string& what) {
        return StructureFault{index, "the edge " + std::to_string(numbers[index * stride]) + " " +
                                         std::to_string(numbers[index * stride + 1]) + " of " + graph.name + what};
    };
    std::vector<Edge> edges;
    for (std::size_t i = 0; i < numbers.size(); i += stride) {
        const std::int64_t u = numbers[i], v = numbers[i + 1];
        if (u == v) return fault(edges.size(), " is a loop");
        edges.push_back(graph.directed || u < v ? Edge{u, v} : Edge{v, u});
    }
    const bool is_tree = graph.kind == SpecItem::Kind::tree;
    if (const auto index = is_tree ? std::nullopt : first_repeat(edges)) return fault(*index, " is repeated");
    if (const auto index = graph.acyclic ? edge_on_cycle(edges) : std::nullopt) return fault(*index, " is on a cycle");
    if (!is_tree && !graph.connected) return std::nullopt;
    VertexGroups groups(vertices);
    for (std::size_t i = 0; i < edges.size(); ++i) {
        if (!groups.join(edges[i].first, edges[i].second) && is_tree) return fault(i, " closes a cycle");
    }
    for (std::int64_t vertex = 2; vertex <= vertices; ++vertex) {
        if (groups.leader(vertex) == groups.leader(1)) continue;
        return StructureFault{edges.size() - 1,
                              graph.name + " is not connected: no path joins 1 and " + std::to_string(vertex)};
    }
    return std::nullopt;
}

}  // namespace gavel
