#include "spec/random_graph.hpp"

#include <cmath>

namespace gavel {
namespace {

/// Vertices in a row of the grid shape.
Int grid_width(Int vertices) {
    return std::max<Int>(std::lround(std::sqrt(std::sqrt(vertices))), 2);
}

Int parent_in(TreeShape shape, SpecRandom& random, Int vertex, Int spine) {
    switch (shape) {
        case TreeShape::path:
            return vertex - 1;
        case TreeShape::star:
            return 1;
        case TreeShape::caterpillar:
            return vertex <= spine ? vertex - 1 : random.within({1, spine});
        case TreeShape::broom:
            return std::min(vertex - 1, spine);
        case TreeShape::binary:
            return vertex / 2;
        case TreeShape::deep:
            return random.within({std::max<Int>(vertex - 4, 1), vertex - 1});
        case TreeShape::binomial:
            return ((vertex - 1) & (vertex - 2)) + 1;
        case TreeShape::grid:
            return vertex > spine ? vertex - spine : vertex - 1;
        case TreeShape::bushy:
            break;
    }
    return random.within({1, vertex - 1});
}

/// `edges` is sorted.
void add_from_all_pairs(SpecRandom& random, std::vector<VertexPair>& edges, Int vertices, std::size_t count,
                        bool both_ways) {
    std::vector<VertexPair> unused;
    auto used = edges.begin();
    for (Int u = 1; u <= vertices; ++u) {
        for (Int v = both_ways ? 1 : u + 1; v <= vertices; ++v) {
            if (used != edges.end() && *used == VertexPair{u, v}) {
                ++used;
            } else if (u != v) {
                unused.emplace_back(u, v);
            }
        }
    }
    random.shuffle(unused);
    edges.insert(edges.end(), unused.begin(), unused.begin() + static_cast<std::ptrdiff_t>(count - edges.size()));
}

void relabel(SpecRandom& random, std::vector<VertexPair>& edges, Int vertices, bool keeps_first) {
    if (vertices / 4 > std::ssize(edges) && !keeps_first) {
        // Too many vertices to list. These edges are scattered already, so turning the labels round is enough.
        const Int turn = random.within({0, vertices - 1});
        const auto turned = [&](Int vertex) { return vertex > turn ? vertex - turn : vertices - turn + vertex; };
        for (VertexPair& edge : edges) edge = {turned(edge.first), turned(edge.second)};
        return;
    }
    Numbers labels(vertices);
    std::iota(labels.begin(), labels.end(), 1);
    random.shuffle(labels);
    if (keeps_first) std::iter_swap(labels.begin(), std::ranges::find(labels, 1));
    for (VertexPair& edge : edges) edge = {labels[edge.first - 1], labels[edge.second - 1]};
}

/// With no loop or repeated edge.
std::vector<VertexPair> simple_edges(SpecRandom& random, GraphRules rules, Int vertices, Int count,
                                     std::optional<TreeShape> shape) {
    std::vector<VertexPair> edges;
    if (count == 0) return edges;
    // Other edges run from the lower vertex until they are relabelled, which keeps an acyclic graph so.
    const bool both_ways = rules.directed && !rules.acyclic;
    if (rules.connected || (count >= vertices - 1 && (shape || random.one_in(3)))) {
        const bool mixed = both_ways && !rules.reachable && !shape && random.one_in(2);
        for (const Int parent : random_parents(random, vertices, shape ? *shape : random_shape(random))) {
            VertexPair& edge = edges.emplace_back(parent, std::ssize(edges) + 2);
            if (mixed && random.one_in(2)) std::swap(edge.first, edge.second);
        }
        const Int width = grid_width(vertices);
        for (Int v = width + 1; shape == TreeShape::grid && v < vertices && std::ssize(edges) < count; ++v) {
            if (v % width != 0) edges.emplace_back(v, v + 1);
        }
    }
    if (std::ssize(edges) < count && most_simple_edges(rules, vertices) <= 3 * count) {
        std::ranges::sort(edges);
        add_from_all_pairs(random, edges, vertices, count, both_ways);
    } else if (std::ssize(edges) < count) {
        top_up_distinct(edges, count, [&] {
            const Int u = random.within({1, vertices}), other = random.within({1, vertices - 1});
            const Int v = other + (other >= u);
            return both_ways || u < v ? VertexPair{u, v} : VertexPair{v, u};
        });
    }
    return edges;
}

void add_distinct_loops(SpecRandom& random, std::vector<VertexPair>& edges, Int vertices, Int count) {
    const Int step = count > 0 ? vertices / count : 0;
    for (Int i = 0; i < count; ++i) {
        const Int vertex = i * step + random.within({1, step});
        edges.emplace_back(vertex, vertex);
    }
}

}  // namespace

TreeShape random_shape(SpecRandom& random) {
    return static_cast<TreeShape>(std::min<std::uint64_t>(random.up_to(7), static_cast<int>(TreeShape::bushy)));
}

Numbers random_parents(SpecRandom& random, Int vertices, TreeShape shape) {
    const Int spine =
        shape == TreeShape::grid ? grid_width(vertices) : random.within({vertices / 4 + 1, vertices / 2 + 1});
    Numbers parents;
    for (Int vertex = 2; vertex <= vertices; ++vertex) parents.push_back(parent_in(shape, random, vertex, spine));
    return parents;
}

std::vector<VertexPair> random_edges(SpecRandom& random, GraphRules rules, Int vertices, Int count,
                                     std::optional<TreeShape> shape) {
    if (!rules.multi && !rules.loops) return simple_edges(random, rules, vertices, count, shape);
    const Int most = static_cast<Int>(std::min<Wide>(count, most_simple_edges(rules, vertices)));
    const Int needed =
        std::max<Int>({rules.connected ? vertices - 1 : 0, rules.multi ? !rules.loops : count - vertices, 0});
    const Int fewest = std::min(needed, most);
    const Int simple = most - static_cast<Int>(random.logarithmic(most - fewest));
    std::vector<VertexPair> edges = simple_edges(random, rules, vertices, simple, shape);
    if (!rules.multi) add_distinct_loops(random, edges, vertices, count - simple);
    // Repeating only the first few edges piles them up.
    const Int repeated = random.one_in(2) ? simple : std::min<Int>(simple, 2);
    while (std::ssize(edges) < count) {
        const Int vertex = random.within({1, vertices});
        const bool is_loop = rules.loops && (simple == 0 || random.one_in(3));
        edges.push_back(is_loop ? VertexPair{vertex, vertex} : edges[random.up_to(repeated - 1)]);
    }
    return edges;
}

void shuffle_graph(SpecRandom& random, std::vector<VertexPair>& edges, GraphRules rules, Int vertices) {
    if (edges.empty()) return;
    relabel(random, edges, vertices, rules.reachable);
    random.shuffle(edges);
    for (VertexPair& edge : edges) {
        if (!rules.directed && random.one_in(2)) std::swap(edge.first, edge.second);
    }
}

}  // namespace gavel
