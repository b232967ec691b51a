// Finds formats line by line, in all the samples at once.
#include <set>

#include <cmath>
#include <map>
#include "infer/format.hpp"

namespace gavel {
namespace {

using Cursors = std::vector<SampleCursor>;

constexpr Int most_work = 150'000;
constexpr std::size_t most_formats = 150;
/// How many ways to reach one place in the samples are followed further.
constexpr int ways_to_a_place = 4;
constexpr std::size_t most_nodes = 16;
constexpr std::size_t most_body_nodes = 6;
constexpr std::size_t most_fields_in_line = 12;
/// A format that costs this much more than the best is not kept.
constexpr double cost_margin = 12;
constexpr double most_body_cost = 22;

/// A way to read on from some cursors.
struct Step {
    FormatNode node;
    double cost;
    /// The number of fields after it.
    int fields;
};

/// A block so far.
struct Partial {
    Format format;
    Cursors cursors;
    /// The fields that a count may use.
    std::vector<int> counters;
};

enum class TokenType { integer, real, word };

TokenType type_of(std::string_view token) {
    if (token.find_first_not_of("-0123456789") == std::string_view::npos && token != "-") return TokenType::integer;
    return to_number(token) ? TokenType::real : TokenType::word;
}

/// The counts that the fields can give, each with its cost.
std::vector<std::pair<Count, double>> counts_from(const std::vector<int>& counters) {
    using enum Count::Kind;
    std::vector<std::pair<Count, double>> counts;
    for (const int a : counters) {
        counts.insert(counts.end(), {{{linear, a}, 0},
                                     {{linear, a, -1, 1, -1}, 1.2},
                                     {{linear, a, -1, 1, 1}, 2.5},
                                     {{linear, a, -1, 2}, 2.5},
                                     {{power_of_two, a}, 3.5},
                                     {{linear, a, -1, 2, -1}, 4},
                                     {{linear, a, -1, 2, -2}, 4.5}});
        for (const int b : counters) {
            if (a < b && counters.size() <= 4) counts.insert(counts.end(), {{{product, a, b}, 4}, {{sum, a, b}, 4}});
        }
    }
    return counts;
}

class FormatSearch {
public:
    std::vector<Format> run(const Cursors& starts) {
        std::vector<Format> found;
        double most_cost = HUGE_VAL;
        grow({Format(), starts, {}}, most_nodes, 0, most_cost, [&](const Partial& block) {
            const bool is_whole = std::ranges::all_of(block.cursors, &SampleCursor::at_end);
            if (is_whole) found.push_back(block.format);
            if (is_whole) most_cost = std::min(most_cost, block.format.cost + cost_margin);
            return !is_whole;
        });
        std::ranges::stable_sort(found, {}, &Format::cost);
        std::erase_if(found, [most = found.empty() ? 0 : found.front().cost + cost_margin](const Format& format) {
            return format.cost > most;
        });
        found.resize(std::min(found.size(), most_formats));
        const FormatNode text_line{{{"", {{0, std::nullopt, true}}}}};
        found.push_back({{{{}, {Count::Kind::open}, {text_line}}}, 1, 1000});
        return found;
    }

private:
    /// Extends a block node by node, the cheapest first, up to a cost. `visit` says whether one is worth extending.
    void grow(const Partial& start, std::size_t most, int depth, const double& most_cost,
              const std::function<bool(const Partial&)>& visit) {
        std::multimap<double, Partial> waiting{{0, start}};
        std::map<std::pair<std::size_t, int>, int> ways;
        const Int last_work = depth == 0 ? 2 * most_work : work_ + most_work / 8;
        while (!waiting.empty() && work_ < last_work) {
            const Partial block = std::move(waiting.extract(waiting.begin()).mapped());
            // Past the limit on work, only the best way goes on.
            const int most_ways = work_ > most_work ? 1 : depth > 0 ? 2 : ways_to_a_place;
            if (block.format.cost > most_cost || ++ways[{lines_read(block), arrays_in(block.format.nodes)}] > most_ways)
                continue;
            for (const Step& step : steps_from(block, depth, most_cost - block.format.cost)) {
                auto next = block.format.cost + step.cost <= most_cost ? extended(block, step) : std::nullopt;
                if (next && visit(*next) && next->format.nodes.size() < most)
                    waiting.emplace(next->format.cost, std::move(*next));
            }
        }
    }

    /// Small samples fit many counts by chance, and such arrays must not crowd plain lines out.
    static int arrays_in(const std::vector<FormatNode>& nodes) {
        int arrays = 0;
        for (const FormatNode& node : nodes)
            arrays += node.forms.empty() ? arrays_in(node.body)
                                         : !node.forms[0].fields.empty() && node.forms[0].fields.back().length;
        return std::min(arrays, 2);
    }

    static std::size_t lines_read(const Partial& block) {
        std::size_t lines = 0;
        for (const SampleCursor& cursor : block.cursors) lines += cursor.line;
        return lines;
    }

    std::optional<Partial> extended(Partial block, const Step& step) {
        work_ += 10;
        for (SampleCursor& cursor : block.cursors) {
            if (!match_node(step.node, cursor, work_)) return std::nullopt;
        }
        if (step.node.forms.size() == 1) add_counters(step.node.forms.front().fields, block.cursors, block.counters);
        block.format.nodes.push_back(step.node);
        block.format.fields = step.fields;
        block.format.cost += step.cost;
        return block;
    }

    static void add_counters(const std::vector<Field>& fields, const Cursors& cursors, std::vector<int>& counters) {
        constexpr std::size_t most_counters = 8;
        for (const Field& field : fields) {
            const auto may_count = [&](const SampleCursor& cursor) {
                const OptionalInt value = Count{Count::Kind::linear, field.id}.value(cursor.values);
                return value && *value <= std::ssize(cursor.sample->input->text);
            };
            if (!field.length && !field.is_text && std::ranges::all_of(cursors, may_count))
                counters.push_back(field.id);
        }
        if (counters.size() > most_counters)
            counters.erase(counters.begin() + most_counters / 2, counters.end() - most_counters / 2);
    }

    std::vector<Step> steps_from(const Partial& block, int depth, double most_cost) {
        std::vector<Step> steps = line_steps(block.cursors, block.counters, block.format.fields, false);
        for (const auto& [count, cost] : counts_from(block.counters)) {
            if (cost + 1 < most_cost) add_repeats(block, count, cost, depth, steps);
        }
        if (depth > 0) return steps;
        add_repeats(block, {Count::Kind::open}, block.format.nodes.empty() ? 4 : 7, depth, steps);
        const SampleCursor& first = block.cursors.front();
        const int left =
            static_cast<int>(first.sample->lines.size() - std::min(first.line, first.sample->lines.size()));
        if (left >= 2)
            add_repeats(block, {.offset = left}, left == 2 ? 5 : block.cursors.size() > 1 ? 2 : 4.2, depth, steps);
        return steps;
    }

    /// Where a line differs in type from one cursor to another, it is seldom the same line.
    static double mixed_type_cost(const Cursors& cursors, std::size_t from, std::size_t to) {
        std::set<bool> are_words;
        for (const SampleCursor& cursor : cursors) {
            const auto& tokens = cursor.current()->tokens;
            for (std::size_t i = from; i < std::min(to, tokens.size()); ++i)
                are_words.insert(type_of(tokens[i]) == TokenType::word);
        }
        return are_words.size() > 1 ? 4 : 0;
    }

    static std::vector<Field> scalars(int first, std::size_t count) {
        std::vector<Field> fields(count);
        for (Field& field : fields) field.id = first++;
        return fields;
    }

    static Step line_step(std::vector<Field> fields, int first, double cost) {
        const int end = first + static_cast<int>(fields.size());
        return {{{{"", std::move(fields)}}}, cost, end};
    }

    /// The ways to read the current line of every cursor.
    std::vector<Step> line_steps(Cursors cursors, std::vector<int> counters, int first, bool is_repeated) {
        if (!std::ranges::all_of(cursors, [](const SampleCursor& cursor) { return cursor.current(); })) return {};
        work_ += std::ssize(cursors);
        std::size_t fewest = SIZE_MAX, most = 0;
        bool has_words = false, is_loose = false;
        for (const SampleCursor& cursor : cursors) {
            const auto& [text, tokens, loose] = *cursor.current();
            fewest = std::min(fewest, tokens.size());
            most = std::max(most, tokens.size());
            has_words |=
                std::ranges::any_of(tokens, [](std::string_view token) { return type_of(token) == TokenType::word; });
            is_loose |= loose;
        }
        std::vector<Step> steps;
        if ((has_words && (most > 2 || fewest < most)) || is_loose)
            steps.push_back(line_step({{first, std::nullopt, true}}, first, fewest < most ? 5 : 8));
        if (is_loose) return steps;
        if (is_repeated) add_forms_step(cursors, first, steps);
        if (fewest == most && most > 3)
            steps.push_back(line_step({{first, Count{.offset = static_cast<int>(most)}}}, first,
                                      5.2 + mixed_type_cost(cursors, 0, most)));
        if (fewest < most && fewest > 0)
            steps.push_back(
                line_step({{first, Count{Count::Kind::open}}}, first, 7 + mixed_type_cost(cursors, 0, most)));
        double cost = 0;
        for (std::size_t leading = 0; leading <= std::min(fewest, most_fields_in_line); ++leading) {
            std::vector<Field> fields = scalars(first, leading);
            if (leading == most) steps.push_back(line_step(fields, first, leading == 0 ? 3 : cost));
            if (leading <= 3)
                add_array_steps(cursors, counters, fields, first,
                                cost + mixed_type_cost(cursors, leading, most) + (most <= leading + 1 ? 1 : 0), steps);
            if (leading == fewest) break;
            cost += 1 + mixed_type_cost(cursors, leading, leading + 1);
            for (SampleCursor& cursor : cursors) {
                cursor.values.resize(first + leading + 1);
                cursor.values.back() = plain_integer_of(cursor.current()->tokens[leading]);
            }
            add_counters({{first + static_cast<int>(leading)}}, cursors, counters);
        }
        return steps;
    }

    void add_array_steps(const Cursors& cursors, const std::vector<int>& counters, std::vector<Field> fields, int first,
                         double cost, std::vector<Step>& steps) {
        const Int leading = std::ssize(fields);
        fields.push_back({first + static_cast<int>(leading)});
        for (const auto& [count, count_cost] : counts_from(counters)) {
            const auto fits = [&count = count, leading](const SampleCursor& cursor) {
                return count.value(cursor.values) == std::ssize(cursor.current()->tokens) - leading;
            };
            fields.back().length = count;
            // A count on the array's own line is rarer, and more often a chance.
            const double own_line_cost = leading == 0 ? 0 : cursors.size() > 2 ? 0.5 : 3;
            if (std::ranges::all_of(cursors, fits))
                steps.push_back(line_step(fields, first, cost + 1.1 + count_cost + own_line_cost));
        }
    }

    /// Lines whose first token says how many follow.
    static void add_forms_step(const Cursors& cursors, int first, std::vector<Step>& steps) {
        constexpr std::size_t most_forms = 8, longest_literal = 24;
        std::map<std::string, std::size_t> arities;
        for (const SampleCursor& cursor : cursors) {
            const auto& tokens = cursor.current()->tokens;
            if (tokens.empty() || tokens.size() > most_fields_in_line ||
                tokens[0].size() > (type_of(tokens[0]) == TokenType::word ? longest_literal : 1))
                return;
            if (arities.try_emplace(std::string(tokens[0]), tokens.size() - 1).first->second != tokens.size() - 1 ||
                arities.size() > most_forms)
                return;
        }
        const bool differ =
            std::ranges::any_of(arities, [&](const auto& entry) { return entry.second != arities.begin()->second; });
        if (arities.size() < 2 || (!differ && arities.begin()->second == 0)) return;
        Step step{{}, differ ? 3.5 : 2.5 + static_cast<double>(arities.begin()->second), first};
        for (const auto& [literal, arity] : arities) {
            step.node.forms.push_back({literal, scalars(step.fields, arity)});
            step.fields += static_cast<int>(arity);
        }
        steps.push_back(std::move(step));
    }

    /// The line of zeros or of -1 that every sample ends with, if there is one.
    static std::string terminator_of(const Cursors& cursors) {
        const auto last_line = [](const SampleCursor& cursor) {
            return cursor.at_end() ? std::string_view() : cursor.sample->lines.back().text;
        };
        const std::string_view last = last_line(cursors.front());
        const bool is_usual = last.find_first_not_of("0 ") == std::string_view::npos || last == "-1" ||
                              last == "-1 -1" || last == "#" || last == "END" || last == "*";
        return is_usual && std::ranges::all_of(cursors,
                                               [&](const SampleCursor& cursor) { return last_line(cursor) == last; })
                   ? std::string(last)
                   : "";
    }

    void add_repeats(const Partial& block, const Count& count, double cost, int depth, std::vector<Step>& steps) {
        constexpr Int most_rounds_looked_at = 40;
        const bool is_open = count.kind == Count::Kind::open;
        const std::string terminator = is_open ? terminator_of(block.cursors) : "";
        if (!terminator.empty()) cost -= 2.5;
        Cursors firsts, rounds;
        Int most = 0;
        bool has_room_for_blocks = true;
        for (const SampleCursor& cursor : block.cursors) {
            const Int left = std::ssize(cursor.sample->lines) - static_cast<Int>(cursor.line);
            OptionalInt times = is_open ? left - !terminator.empty() : count.value(cursor.values);
            if (times > left / 2 && cursor.sample->is_cut && !is_open) times = left / 2;
            if (!times || *times > left + static_cast<Int>(cursor.sample->blank_lines) ||
                (count.is_constant() && *times != left))
                return;
            most = std::max(most, *times);
            has_room_for_blocks &=
                is_open || 2 * *times <= left + static_cast<Int>(cursor.sample->blank_lines) + *times / 2;
            if (*times > 0) firsts.push_back(cursor);
            for (Int i = 0; i < std::min(*times, most_rounds_looked_at); ++i) rounds.emplace_back(cursor).line += i;
        }
        if (most <= 0) return;
        // One round proves little.
        cost += most == 1 ? 2.6 : 0.6;
        for (Step& line : line_steps(rounds, block.counters, block.format.fields, true))
            steps.push_back({{{}, count, {std::move(line.node)}, terminator}, cost + line.cost, line.fields});
        const bool may_be_cases =
            is_open ? block.format.nodes.empty()
                    : count.a >= 0 && count.kind == Count::Kind::linear && count.factor == 1 && count.offset == 0;
        if (!may_be_cases || !has_room_for_blocks || depth > 0 || block.format.nodes.size() > 2) return;
        // The number of cases counts nothing inside a case.
        std::vector<int> counters = block.counters;
        std::erase(counters, count.a);
        grow({Format{{}, block.format.fields}, firsts, counters}, most_body_nodes, depth + 1, most_body_cost,
             [&](const Partial& body) {
                 const Step step{
                     {{}, count, body.format.nodes, terminator}, cost + 0.5 + body.format.cost, body.format.fields};
                 if (body.format.nodes.size() > 1 && !body.format.nodes.front().forms.empty() && extended(block, step))
                     steps.push_back(step);
                 return !body.format.nodes.front().forms.empty();
             });
    }

    Int work_ = 0;
};

}  // namespace

std::vector<Format> find_formats(const std::vector<const SampleLines*>& samples) {
    Cursors starts;
    for (const SampleLines* sample : samples) starts.push_back({sample});
    return FormatSearch().run(starts);
}

}  // namespace gavel
