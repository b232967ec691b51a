#include "spec/graph_edits.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "spec/vertex_groups.hpp"

namespace gavel {
namespace {

using Int = std::int64_t;

std::pair<Int, Int> ends_of(const WeightedEdge& edge, bool directed) {
    return directed || edge.u < edge.v ? std::pair(edge.u, edge.v) : std::pair(edge.v, edge.u);
}

}  // namespace

EdgeList unpack_edges(const SpecItem& item, const std::vector<Int>& numbers) {
    EdgeList edges;
    for (std::size_t i = 0; i < numbers.size(); i += item.weighted ? 3 : 2) {
        edges.push_back({numbers[i], numbers[i + 1], item.weighted ? numbers[i + 2] : 0});
    }
    return edges;
}

std::vector<Int> pack_edges(const SpecItem& item, const EdgeList& edges) {
    std::vector<Int> numbers;
    for (const auto& edge : edges) {
        numbers.insert(numbers.end(), {edge.u, edge.v});
        if (item.weighted) numbers.push_back(edge.weight);
    }
    return numbers;
}

void remove_vertices(const SpecItem& item, EdgeList& edges, Int vertices, Int start, Int count, bool contract) {
    const auto goes = [&](Int vertex) { return vertex > start && vertex <= start + count; };
    VertexGroups groups(vertices);
    for (const auto& edge : edges) {
        if (contract && goes(groups.leader(edge.u))) {
            groups.join(edge.u, edge.v);
        } else if (contract && goes(groups.leader(edge.v))) {
            groups.join(edge.v, edge.u);
        }
    }
    EdgeList kept;
    std::set<std::pair<Int, Int>> seen;
    for (const auto& edge : edges) {
        const Int u = groups.leader(edge.u);
        const Int v = groups.leader(edge.v);
        if (u == v || goes(u) || goes(v)) continue;
        const WeightedEdge moved{u > start ? u - count : u, v > start ? v - count : v, edge.weight};
        if (item.kind == SpecItem::Kind::tree || seen.insert(ends_of(moved, item.directed)).second) {
            kept.push_back(moved);
        }
    }
    edges = std::move(kept);
}

void resize_edges(const SpecItem& item, EdgeList& edges, Int vertices, Int wanted, Int start) {
    const Int size = std::ssize(edges);
    if (size < wanted) {
        std::set<std::pair<Int, Int>> seen;
        for (const auto& edge : edges) seen.insert(ends_of(edge, false));
        for (Int v = 2; v <= vertices && std::ssize(edges) < wanted; ++v) {
            for (Int u = 1; u < v && std::ssize(edges) < wanted; ++u) {
                if (!seen.contains({u, v})) edges.push_back({u, v, 0});
            }
        }
    }
    if (size <= wanted) return;
    Int excess = size - wanted;
    start = std::min(start, wanted);
    std::vector<bool> needed(size);
    if (item.connected) {
        VertexGroups groups(vertices);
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

void remove_children(std::vector<Int>& parents, Int start, Int count) {
    std::vector<Int> labels(parents.size() + 2, 1);
    std::vector<Int> kept;
    for (Int vertex = 2; vertex < std::ssize(labels); ++vertex) {
        const Int parent = labels[std::clamp<Int>(parents[vertex - 2], 1, vertex - 1)];
        const bool goes = vertex > start && vertex <= start + count;
        labels[vertex] = goes ? parent : (vertex > start ? vertex - count : vertex);
        if (!goes && labels[vertex] > 1) kept.push_back(parent);
    }
    parents = std::move(kept);
}

void relabel_by_search(const SpecItem& item, EdgeList& edges) {
    std::map<Int, std::vector<Int>> neighbours{{1, {}}};
    for (const auto& edge : edges) {
        neighbours[edge.u].push_back(edge.v);
        neighbours[edge.v].push_back(edge.u);
    }
    std::map<Int, Int> labels;
    std::vector<Int> met;
    const auto meet = [&](Int vertex) {
        if (labels.emplace(vertex, std::ssize(met) + 1).second) met.push_back(vertex);
    };
    std::size_t done = 0;
    for (const auto& root : neighbours) {
        for (meet(root.first); done < met.size(); ++done) std::ranges::for_each(neighbours.at(met[done]), meet);
    }
    for (auto& edge : edges) {
        std::tie(edge.u, edge.v) = ends_of({labels[edge.u], labels[edge.v]}, item.directed);
    }
    std::ranges::sort(edges, {}, [](const WeightedEdge& edge) { return std::pair(edge.u, edge.v); });
}

}  // namespace gavel
