#include "spec/graph.hpp"

#include <fmt/core.h>

#include <set>

namespace gavel {
namespace {

/// The index of an edge on a directed cycle. It keeps nothing per vertex, since there may be far more than edges.
std::optional<std::size_t> edge_on_cycle(const std::vector<VertexPair>& edges) {
    std::vector<VertexPair> sorted = edges;
    std::ranges::sort(sorted);
    enum class State : char { fresh, open, done };
    // A vertex goes by the position of its first edge.
    std::vector<State> states(sorted.size());
    std::vector<std::pair<std::size_t, std::size_t>> path;
    const auto enter = [&](Int vertex) {
        const std::size_t at = std::ranges::lower_bound(sorted, VertexPair{vertex, 0}) - sorted.begin();
        if (at == sorted.size() || sorted[at].first != vertex || states[at] == State::done) return true;
        if (states[at] == State::open) return false;
        states[at] = State::open;
        path.emplace_back(at, at);
        return true;
    };
    for (const VertexPair& start : sorted) {
        enter(start.first);
        while (!path.empty()) {
            const auto [vertex, next] = path.back();
            ++path.back().second;
            if (next == sorted.size() || sorted[next].first != sorted[vertex].first) {
                states[vertex] = State::done;
                path.pop_back();
            } else if (!enter(sorted[next].second)) {
                return std::ranges::find(edges, sorted[next]) - edges.begin();
            }
        }
    }
    return std::nullopt;
}

/// The first vertex that no directed path from vertex 1 reaches.
OptionalInt unreachable_vertex(std::vector<VertexPair> edges, Int vertices) {
    std::ranges::sort(edges);
    std::vector<bool> reached(vertices + 2);
    reached[1] = true;
    for (Numbers open{1}; !open.empty();) {
        const Int from = open.back();
        open.pop_back();
        for (auto edge = std::ranges::lower_bound(edges, VertexPair{from, 0});
             edge != edges.end() && edge->first == from; ++edge) {
            if (!reached[edge->second]) open.push_back(edge->second);
            reached[edge->second] = true;
        }
    }
    const Int first = std::find(reached.begin() + 1, reached.end(), false) - reached.begin();
    return first <= vertices ? OptionalInt(first) : std::nullopt;
}

EdgeFault edge_fault(const VertexItem& item, const EdgeList& edges, std::size_t index, const char* what) {
    const Int shift = item.first_vertex - 1;
    return {index,
            fmt::format("the edge {} {} of {} {}", edges[index].u + shift, edges[index].v + shift, item.name, what)};
}

std::optional<EdgeFault> loop_fault(const VertexItem& item, const EdgeList& edges) {
    for (std::size_t i = 0; i < edges.size(); ++i) {
        if (edges[i].u == edges[i].v) return edge_fault(item, edges, i, "is a loop");
    }
    return std::nullopt;
}

}  // namespace

EdgeList unpack_edges(const EdgeLines& item, const Numbers& numbers) {
    EdgeList edges;
    for (std::size_t i = 0; i < numbers.size(); i += item.numbers_per_edge()) {
        edges.push_back({numbers[i], numbers[i + 1], item.weight ? numbers[i + 2] : 0});
    }
    return edges;
}

Numbers pack_edges(const EdgeLines& item, const EdgeList& edges) {
    Numbers numbers;
    for (const auto& edge : edges) {
        numbers.insert(numbers.end(), {edge.u, edge.v});
        if (item.weight) numbers.push_back(edge.weight);
    }
    return numbers;
}

void remove_vertices(EdgeList& edges, Int vertices, Int start, Int count, bool contract, bool keeps_loops) {
    const auto goes = [&](Int vertex) { return vertex > start && vertex <= start + count; };
    DisjointSets groups(vertices);
    for (const auto& edge : edges) {
        if (contract && goes(groups.root(edge.u))) {
            groups.join(edge.u, edge.v);
        } else if (contract && goes(groups.root(edge.v))) {
            groups.join(edge.v, edge.u);
        }
    }
    EdgeList kept;
    for (const auto& edge : edges) {
        const Int u = groups.root(edge.u);
        const Int v = groups.root(edge.v);
        if ((u == v && !(keeps_loops && edge.u == edge.v)) || goes(u) || goes(v)) continue;
        kept.push_back({u > start ? u - count : u, v > start ? v - count : v, edge.weight});
    }
    edges = std::move(kept);
}

void remove_repeated_edges(EdgeList& edges, bool directed) {
    std::set<VertexPair> seen;
    std::erase_if(edges, [&](const WeightedEdge& edge) { return !seen.insert(ends_of(edge, directed)).second; });
}

void resize_edges(EdgeList& edges, GraphRules rules, Int vertices, Int wanted, Int start) {
    const Int size = std::ssize(edges);
    if (size < wanted) {
        std::set<VertexPair> seen;
        for (const auto& edge : edges) seen.insert(ends_of(edge, false));
        for (Int v = 2; v <= vertices && std::ssize(edges) < wanted; ++v) {
            for (Int u = 1; u < v && std::ssize(edges) < wanted; ++u) {
                if (!seen.contains({u, v})) edges.push_back({u, v, 0});
            }
        }
    }
    while (rules.multi && std::ssize(edges) < wanted)
        edges.push_back(edges.empty() ? WeightedEdge{1, 1} : edges.back());
    if (size <= wanted) return;
    Int excess = size - wanted;
    start = std::min(start, wanted);
    std::vector<bool> needed(size);
    if (rules.connected) {
        DisjointSets groups(vertices);
        for (Int i = size - 1; i >= 0; --i) {
            const Int at = (start + i) % size;
            needed[at] = groups.join(edges[at].u, edges[at].v);
        }
    }
    for (Int i = 0; i < size && excess > 0; ++i) {
        const Int at = (start + i) % size;
        if (needed[at]) continue;
        edges[at].u = 0;
        --excess;
    }
    std::erase_if(edges, [](const WeightedEdge& edge) { return edge.u == 0; });
}

void remove_children(Numbers& parents, Int start, Int count) {
    Numbers labels(parents.size() + 2, 1);
    Numbers kept;
    for (Int vertex = 2; vertex < std::ssize(labels); ++vertex) {
        const Int parent = labels[std::clamp<Int>(parents[vertex - 2], 1, vertex - 1)];
        const bool goes = vertex > start && vertex <= start + count;
        labels[vertex] = goes ? parent : (vertex > start ? vertex - count : vertex);
        if (!goes && labels[vertex] > 1) kept.push_back(parent);
    }
    parents = std::move(kept);
}

void relabel_by_search(EdgeList& edges, bool directed) {
    std::map<Int, Numbers> neighbours{{1, {}}};
    for (const auto& edge : edges) {
        neighbours[edge.u].push_back(edge.v);
        neighbours[edge.v].push_back(edge.u);
    }
    std::map<Int, Int> labels;
    Numbers met;
    const auto meet = [&](Int vertex) {
        if (labels.emplace(vertex, std::ssize(met) + 1).second) met.push_back(vertex);
    };
    std::size_t done = 0;
    for (const auto& root : neighbours) {
        meet(root.first);
        for (; done < met.size(); ++done) std::ranges::for_each(neighbours.at(met[done]), meet);
    }
    for (auto& edge : edges) {
        std::tie(edge.u, edge.v) = ends_of({labels[edge.u], labels[edge.v]}, directed);
    }
    std::ranges::sort(edges, {}, [](const WeightedEdge& edge) { return std::pair(edge.u, edge.v); });
}

std::optional<EdgeFault> edges_fault(const TreeItem& tree, Int vertices, const EdgeList& edges) {
    if (auto fault = loop_fault(tree, edges)) return fault;
    DisjointSets groups(vertices);
    for (std::size_t i = 0; i < edges.size(); ++i) {
        if (!groups.join(edges[i].u, edges[i].v)) return edge_fault(tree, edges, i, "closes a cycle");
    }
    return std::nullopt;
}

std::optional<EdgeFault> edges_fault(const GraphItem& graph, Int vertices, const EdgeList& edges) {
    if (auto fault = graph.rules.loops ? std::nullopt : loop_fault(graph, edges)) return fault;
    std::vector<VertexPair> ends;
    for (const auto& edge : edges) ends.push_back(ends_of(edge, graph.rules.directed));
    if (const auto index = graph.rules.multi ? std::nullopt : first_repeat(ends))
        return edge_fault(graph, edges, *index, "is repeated");
    if (const auto index = graph.rules.acyclic ? edge_on_cycle(ends) : std::nullopt) {
        return edge_fault(graph, edges, *index, "is on a cycle");
    }
    if (!graph.rules.connected) return std::nullopt;
    const Int shift = graph.first_vertex - 1;
    if (const auto vertex = graph.rules.reachable ? unreachable_vertex(ends, vertices) : std::nullopt) {
        return EdgeFault{edges.size() - 1,
                         fmt::format("no path in {} leads from {} to {}", graph.name, 1 + shift, *vertex + shift)};
    }
    DisjointSets groups(vertices);
    for (const auto& edge : edges) groups.join(edge.u, edge.v);
    for (Int vertex = 2; vertex <= vertices; ++vertex) {
        if (groups.root(vertex) == groups.root(1)) continue;
        return EdgeFault{edges.size() - 1, fmt::format("{} is not connected: no path joins {} and {}", graph.name,
                                                       1 + shift, vertex + shift)};
    }
    return std::nullopt;
}

}  // namespace gavel
