#pragma once

#include <cstdint>
#include <vector>

#include "spec/syntax.hpp"

namespace gavel {

struct WeightedEdge {
    std::int64_t u = 0;
    std::int64_t v = 0;
    std::int64_t weight = 0;
};

using EdgeList = std::vector<WeightedEdge>;

EdgeList unpack_edges(const SpecItem& item, const std::vector<std::int64_t>& numbers);
std::vector<std::int64_t> pack_edges(const SpecItem& item, const EdgeList& edges);

/// Removes the `count` vertices after `start` and closes the gap. With `contract` each merges into a neighbour, so a
/// tree stays a tree.
void remove_vertices(const SpecItem& item, EdgeList& edges, std::int64_t vertices, std::int64_t start,
                     std::int64_t count, bool contract);

/// Adds edges, or drops them from `start` on, sparing those that a connected graph needs.
void resize_edges(const SpecItem& item, EdgeList& edges, std::int64_t vertices, std::int64_t wanted,
                  std::int64_t start);

/// Removes the `count` vertices after `start` from a list of parents. Their children go to the nearest ancestor.
void remove_children(std::vector<std::int64_t>& parents, std::int64_t start, std::int64_t count);

/// Numbers the vertices as a breadth-first search from vertex 1 meets them, and sorts the edges.
void relabel_by_search(const SpecItem& item, EdgeList& edges);

}  // namespace gavel
