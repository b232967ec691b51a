#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "spec/random.hpp"

namespace gavel {

/// For each vertex from 2, a parent with a lower number: a path, a star, a caterpillar, a broom or a bushier tree.
std::vector<std::int64_t> random_parents(SpecRandom& random, std::int64_t vertices);

using VertexPair = std::pair<std::int64_t, std::int64_t>;

/// The edges of a tree or graph item, which must be able to have that many. Without `shuffled`, labels and order
/// follow the shape, so that a path runs from vertex 1.
std::vector<VertexPair> random_edges(SpecRandom& random, const SpecItem& item, std::int64_t vertices,
                                     std::int64_t count, bool shuffled);

}  // namespace gavel
