// Repeats whose lines are edges.
#include <fmt/core.h>
#include <set>

#include "infer/inference.hpp"
#include "infer/phrase.hpp"

namespace gavel {
namespace {

/// A repeat whose lines start with two integers that have one range, from 0 or 1 to an earlier number.
struct EdgeBlock {
    const FormatNode* repeat;
    int u;
    int v;
    GraphDraft graph;
    bool has_tree_count;
    bool is_ordered;
};

std::optional<Term> vertex_count(const ValueDraft& end, Int first) {
    const auto named = std::ranges::find_if(end.highs, [](const Term& bound) { return !bound.is_number(); });
    return named == end.highs.end() ? std::nullopt : std::optional(named->plus(1 - first));
}

std::vector<EdgeBlock> edge_blocks(const Inference& inference) {
    std::vector<EdgeBlock> blocks;
    for (int u = 0; u + 1 < inference.fields(); ++u) {
        const FieldPlace& place = inference.places[u];
        const std::vector<Field>& fields = place.form->fields;
        const auto is_plain = [&](const Field& field) {
            return !field.length && inference.value(field.id).is_number();
        };
        if (!place.is_column() || !place.form->literal.empty() || fields[0].id != u || fields.size() < 2 ||
            !std::ranges::all_of(fields, is_plain))
            continue;
        const ValueDraft &first = inference.value(u), &second = inference.value(u + 1);
        const Count& count = place.repeat()->count;
        const auto lowest = std::ranges::find_if(first.lows, &Term::is_number);
        if (count.kind == Count::Kind::open || lowest == first.lows.end() ||
            (lowest->number != 0 && lowest->number != 1))
            continue;
        const auto first_vertex = static_cast<Int>(lowest->number);
        const auto vertices = vertex_count(second, first_vertex);
        if (!vertices || !vertices->is_symbol() || !vertex_count(first, first_vertex)) continue;
        const bool is_ordered = std::ranges::any_of(second.lows, [](const Term& bound) { return !bound.is_number(); });
        const Term rounds = count.term([&](int field) { return inference.name_of(field).symbol; });
        blocks.push_back({place.repeat(), u, u + 1, GraphDraft{*vertices, first_vertex},
                          rounds.is_equivalent(vertices->plus(-1)), is_ordered});
    }
    return blocks;
}

bool try_graph(Inference& inference, const EdgeBlock& block, bool is_tree, const Strings& options) {
    if (inference.places[block.u].form->fields.size() > 3) return false;
    return inference.try_change([&](Draft& draft) {
        draft.repeats[block.repeat].graph = {block.graph.vertices, block.graph.first_vertex, is_tree, options};
    });
}

/// Looks for a phrase about the graph in all that comes before the output.
class GraphPhrases {
public:
    explicit GraphPhrases(Inference& inference) : inference_(inference) {}

    bool says(const std::string& pattern) {
        const std::size_t before = found_.size();
        for (std::size_t i = 0; i < inference_.unread.size(); ++i) {
            const Section section = inference_.statement.sentences[i].section;
            const std::string& prose = inference_.statement.prose[i].text;
            if (section == Section::output || section == Section::other ||
                contains_any(prose, {"not necessarily", "may not be", "might not", "need not", "whether"}))
                continue;
            // These are about a graph that is to be found or defined.
            if (section == Section::story && contains_any(prose, {" sub", " if ", " such that ", " called "}) &&
                !is_about_the_input(i))
                continue;
            for (const PhraseMatch& match : find_phrases(pattern, prose)) found_.emplace_back(i, match);
        }
        return found_.size() > before;
    }

    void take_all() {
        for (const auto& [sentence, match] : found_) {
            inference_.understand(sentence, match.start, match.end);
            const Sentence& said = inference_.statement.sentences[sentence];
            if (said.section == Section::story && !is_about_the_input(sentence) && !contains(match.groups[0], "tree"))
                inference_.guess("this was taken to describe the edges: " + said.text);
        }
    }

private:
    bool is_about_the_input(std::size_t sentence) const {
        return contains_any(inference_.statement.prose[sentence].text, {" given ", " guarantee"});
    }

    Inference& inference_;
    std::vector<std::pair<std::size_t, PhraseMatch>> found_;
};

void apply_to_edges(Inference& inference, const EdgeBlock& block) {
    static const std::string none = "(no|not contain|not have|t contain|t have|without|neither|nor)( any)?";
    static const std::string repeated =
        "(multiple|parallel|duplicate|repeated|multi) ?(edges|roads|links|arcs|connections)";
    GraphPhrases phrases(inference);
    const bool is_connected = phrases.says(
        "(is|are|be|forms? an?) (simple and |undirected and )?connected( $| and| ,| graph| undirected| "
        "simple)|connected (simple |weighted |undirected )*graph|"
        "(possible to|can) (reach|travel|get|go) [a-z ]*(any|every|all) [a-z]+ (from|to) (any|every)|(route|path) "
        "between (any|every)");
    if (block.has_tree_count) {
        const bool is_tree = phrases.says(" trees? ") || is_connected;
        if (!try_graph(inference, block, true, {}))
            return is_tree ? inference.guess("the edges should form a tree, which the spec does not say") : void();
        if (!is_tree) inference.guess("the edges form a tree, as in the samples");
        if (block.is_ordered)
            inference.guess(fmt::format("the ends of an edge come in either order, though the statement has {} first",
                                        inference.value(block.u).name));
        return phrases.take_all();
    }
    const std::string u = inference.value(block.u).name, v = inference.value(block.v).name;
    const bool is_simple =
        phrases.says("simple (connected |undirected |directed |weighted )*graph|graph is (connected and )?simple");
    const bool lacks_loops = phrases.says(none + " ([a-z]+ [a-z]+ (or|and|nor) )?(self )?loops|no [a-z ]+ to itself") ||
                             is_simple || contains(inference.value(block.v).conditions, u + "!=" + v) ||
                             contains(inference.value(block.v).conditions, v + "!=" + u);
    const bool lacks_repeats = phrases.says(none + " ((self )?loops (or|and|nor|,) (no )?)?" + repeated +
                                            "|(at most|no more than|not more than) #[0-9]+ [a-z]+ (between|connect)|"
                                            "\\} != \\{|no (unordered )?pair [^|]*(more than once|twice)|(each|every) "
                                            "(pair|edge)[a-z ]* (at most|exactly) once") ||
                               is_simple;
    const bool is_directed = !phrases.says("undirected|bidirectional|#[0-9]+ way|both directions") &&
                             phrases.says(" directed |unidirectional|one ?way");
    const bool is_acyclic = is_directed && phrases.says("acyclic| dag |" + none + " (directed )?cycles");
    if (!is_connected && !lacks_repeats && !is_acyclic) {
        if (lacks_loops && inference.try_condition(block.v, u + "!=" + v)) phrases.take_all();
        return;
    }
    Strings options;
    const std::pair<bool, const char*> flags[] = {{is_connected, "connected"},
                                                  {is_directed, "directed"},
                                                  {is_acyclic, "acyclic"},
                                                  {!lacks_repeats, "multi"},
                                                  {!lacks_loops && !is_acyclic, "loops"}};
    for (const auto& [holds, option] : flags) {
        if (holds) options.emplace_back(option);
    }
    if (!block.is_ordered && try_graph(inference, block, false, options)) return phrases.take_all();
    const bool has_rule = lacks_repeats && inference.try_rule(block.repeat, fmt::format("distinct({},{})", u, v));
    if (has_rule && block.is_ordered && !is_connected) return phrases.take_all();
    inference.guess("the spec says less of the edges than the statement does");
}

}  // namespace

void apply_graph_phrases(Inference& inference) {
    // A later block of pairs is likelier to be queries.
    const std::vector<EdgeBlock> blocks = edge_blocks(inference);
    for (const EdgeBlock& block : blocks) {
        if (!inference.draft.repeats[block.repeat].graph && (&block == &blocks.front() || block.has_tree_count))
            apply_to_edges(inference, block);
    }
}

void guess_graphs(Inference& inference) {
    // The range of the vertices may have been guessed only now.
    apply_graph_phrases(inference);
    for (const EdgeBlock& block : edge_blocks(inference)) {
        if (inference.draft.repeats[block.repeat].graph) continue;
        if (block.has_tree_count && try_graph(inference, block, true, {})) {
            inference.guess("the edges form a tree, as in the samples");
        } else if (inference.statement.sentences.empty() && !block.is_ordered &&
                   try_graph(inference, block, false, {})) {
            inference.guess("the edges have no loop or repeat, as in the samples");
        }
    }
}

}  // namespace gavel
