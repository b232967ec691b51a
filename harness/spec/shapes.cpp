#include "spec/shapes.hpp"

#include <numeric>

#include "spec/forecast.hpp"
#include "spec/sampler.hpp"

namespace gavel {
namespace {

enum class Shape { path, star, caterpillar, broom, binary, deep, bushy };

std::int64_t parent_in(Shape shape, SpecRandom& random, std::int64_t vertex, std::int64_t spine) {
    switch (shape) {
        case Shape::path:
            return vertex - 1;
        case Shape::star:
            return 1;
        case Shape::caterpillar:
            return vertex <= spine ? vertex - 1 : random.within({1, spine});
        case Shape::broom:
            return std::min(vertex - 1, spine);
        case Shape::binary:
            return vertex / 2;
        case Shape::deep:
            return random.within({std::max<std::int64_t>(vertex - 4, 1), vertex - 1});
        default:
            return random.within({1, vertex - 1});
    }
}

/// `edges` is sorted.
void add_from_all_pairs(SpecRandom& random, std::vector<VertexPair>& edges, std::int64_t vertices, std::size_t count,
                        bool both_ways) {
    std::vector<VertexPair> unused;
    auto used = edges.begin();
    for (std::int64_t u = 1; u <= vertices; ++u) {
        for (std::int64_t v = both_ways ? 1 : u + 1; v <= vertices; ++v) {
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

void relabel(SpecRandom& random, std::vector<VertexPair>& edges, std::int64_t vertices) {
    if (vertices / 4 > std::ssize(edges)) {
        // Too many vertices to list. These edges are scattered already, so turning the labels round is enough.
        const std::int64_t turn = random.within({0, vertices - 1});
        const auto turned = [&](std::int64_t vertex) {
            return vertex > turn ? vertex - turn : vertices - turn + vertex;
        };
        for (VertexPair& edge : edges) edge = {turned(edge.first), turned(edge.second)};
        return;
    }
    std::vector<std::int64_t> labels(vertices);
    std::iota(labels.begin(), labels.end(), 1);
    random.shuffle(labels);
    for (VertexPair& edge : edges) edge = {labels[edge.first - 1], labels[edge.second - 1]};
}

}  // namespace

std::vector<std::int64_t> random_parents(SpecRandom& random, std::int64_t vertices) {
    const auto shape = static_cast<Shape>(std::min<std::uint64_t>(random.up_to(7), static_cast<int>(Shape::bushy)));
    const std::int64_t spine = random.within({vertices / 4 + 1, vertices / 2 + 1});
    std::vector<std::int64_t> parents;
    for (std::int64_t vertex = 2; vertex <= vertices; ++vertex)
        parents.push_back(parent_in(shape, random, vertex, spine));
    return parents;
}

std::vector<VertexPair> random_edges(SpecRandom& random, const SpecItem& item, std::int64_t vertices,
                                     std::int64_t count, bool shuffled) {
    std::vector<VertexPair> edges;
    if (count == 0) return edges;
    // Other edges run from the lower vertex until they are relabelled, which keeps an acyclic graph so.
    const bool both_ways = item.directed && !item.acyclic;
    if (item.kind == SpecItem::Kind::tree || item.connected || (count >= vertices - 1 && random.one_in(3))) {
        const bool mixed = both_ways && random.one_in(2);
        for (const std::int64_t parent : random_parents(random, vertices)) {
            VertexPair& edge = edges.emplace_back(parent, std::ssize(edges) + 2);
            if (mixed && random.one_in(2)) std::swap(edge.first, edge.second);
        }
    }
    if (std::ssize(edges) < count && most_edges(item, vertices) <= 3 * count) {
        std::sort(edges.begin(), edges.end());
        add_from_all_pairs(random, edges, vertices, count, both_ways);
    } else if (std::ssize(edges) < count) {
        top_up_distinct(edges, count, [&] {
            const std::int64_t u = random.within({1, vertices}), other = random.within({1, vertices - 1});
            const std::int64_t v = other + (other >= u);
            return both_ways || u < v ? VertexPair{u, v} : VertexPair{v, u};
        });
    }
    if (!shuffled) return edges;
    relabel(random, edges, vertices);
    random.shuffle(edges);
    for (VertexPair& edge : edges) {
        if (!item.directed && random.one_in(2)) std::swap(edge.first, edge.second);
    }
    return edges;
}

}  // namespace gavel
