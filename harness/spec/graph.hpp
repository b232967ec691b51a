#pragma once

#include <numeric>

#include "spec/syntax.hpp"

namespace gavel {

/// The index of the first value that equals an earlier one.
template <class Value>
std::optional<std::size_t> first_repeat(const std::vector<Value>& values) {
    std::vector<Value> sorted = values;
    std::ranges::sort(sorted);
    if (std::ranges::adjacent_find(sorted) == sorted.end()) return std::nullopt;
    std::vector<bool> seen(values.size());
    for (std::size_t i = 0;; ++i) {
        const auto rank = std::ranges::lower_bound(sorted, values[i]) - sorted.begin();
        if (seen[rank]) return i;
        seen[rank] = true;
    }
}

/// With no loop or repeated edge.
inline Wide most_simple_edges(GraphRules rules, Int vertices) {
    return Wide{vertices} * (vertices - 1) / (rules.directed && !rules.acyclic ? 1 : 2);
}

/// The most edges that a graph with these rules can have.
inline Wide most_edges(GraphRules rules, Int vertices) {
    const Wide different = most_simple_edges(rules, vertices) + (rules.loops ? vertices : 0);
    return rules.multi && different > 0 ? INT64_MAX : different;
}

/// The connected parts of a graph whose vertices count from 1.
class DisjointSets {
public:
    explicit DisjointSets(Int vertices) : parents_(vertices + 1), count_(vertices) {
        std::iota(parents_.begin(), parents_.end(), 0);
    }

    Int root(Int vertex) {
        while (parents_[vertex] != vertex) {
            parents_[vertex] = parents_[parents_[vertex]];
            vertex = parents_[vertex];
        }
        return vertex;
    }

    /// Whether they were apart. The root of `into` becomes the root of both.
    bool join(Int from, Int into) {
        from = root(from);
        into = root(into);
        if (from == into) return false;
        parents_[from] = into;
        --count_;
        return true;
    }

    Int count() const { return count_; }

private:
    Numbers parents_;
    Int count_;
};

/// An edge, with weight 0 if its item has none.
struct WeightedEdge {
    Int u = 0;
    Int v = 0;
    Int weight = 0;
};

using EdgeList = std::vector<WeightedEdge>;
using VertexPair = std::pair<Int, Int>;

/// The lower vertex comes first, unless the edge is directed.
inline VertexPair ends_of(const WeightedEdge& edge, bool directed) {
    return directed || edge.u < edge.v ? VertexPair(edge.u, edge.v) : VertexPair(edge.v, edge.u);
}

EdgeList unpack_edges(const EdgeLines& item, const Numbers& numbers);
Numbers pack_edges(const EdgeLines& item, const EdgeList& edges);

/// What is wrong with a tree or a graph as a whole, and at which edge it shows.
struct EdgeFault {
    std::size_t index;
    std::string message;
};

/// Every vertex of `edges` is in range, and a tree has the right number of them.
std::optional<EdgeFault> edges_fault(const TreeItem& tree, Int vertices, const EdgeList& edges);
std::optional<EdgeFault> edges_fault(const GraphItem& graph, Int vertices, const EdgeList& edges);

/// Removes the `count` vertices after `start` and closes the gap. With `contract` each merges into a neighbour, so a
/// tree stays a tree.
void remove_vertices(EdgeList& edges, Int vertices, Int start, Int count, bool contract, bool keeps_loops);

/// Keeps the first of the edges that join the same vertices.
void remove_repeated_edges(EdgeList& edges, bool directed);

/// Adds edges, or drops them from `start` on, sparing those that a connected graph needs.
void resize_edges(EdgeList& edges, GraphRules rules, Int vertices, Int wanted, Int start);

/// Removes the `count` vertices after `start` from a list of parents. Their children go to the nearest ancestor.
void remove_children(Numbers& parents, Int start, Int count);

/// Numbers the vertices as a breadth-first search from vertex 1 meets them, and sorts the edges.
void relabel_by_search(EdgeList& edges, bool directed);

}  // namespace gavel
