#pragma once

#include "spec/graph.hpp"
#include "spec/random.hpp"

namespace gavel {

enum class TreeShape { path, star, caterpillar, broom, binary, deep, bushy, binomial, grid };

/// One of the shapes up to `bushy`.
TreeShape random_shape(SpecRandom& random);

/// For each vertex from 2, a parent with a lower number.
Numbers random_parents(SpecRandom& random, Int vertices, TreeShape shape);

/// The edges of a graph, which must be able to have that many. Labels and order follow the shape, so that a path runs
/// from vertex 1. With no shape given, there may be no spanning tree.
std::vector<VertexPair> random_edges(SpecRandom& random, GraphRules rules, Int vertices, Int count,
                                     std::optional<TreeShape> shape = {});

/// Gives the vertices random labels, and the edges a random order and, if they have none, direction.
void shuffle_graph(SpecRandom& random, std::vector<VertexPair>& edges, GraphRules rules, Int vertices);

}  // namespace gavel
