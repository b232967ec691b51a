#include <memory>

#include "spec/shrink.hpp"
#include "spec/shrink_search.hpp"

namespace gavel {
namespace {

using Lines = std::vector<Strings>;
using Candidate = ShrinkSearch::Candidate;

/// How many earlier numbers are tried as the count of what is dropped.
constexpr Int counts_tried = 6;
/// A line with more tokens is taken to hold data and no counts.
constexpr std::size_t longest_header = 4;

/// Where a token is in a text.
struct Place {
    Int line = 0;
    Int token = 0;
};

std::string text_of(const Lines& lines) {
    std::string text;
    for (const auto& line : lines) text += join(line, " ") + '\n';
    return text;
}

/// "007" is a word: as a number it would lose its length.
OptionalInt plain_integer(const std::string& token) {
    const auto value = to_integer(token);
    return value && std::to_string(*value) == token ? value : std::nullopt;
}

/// Shrinks an input with no spec, guessing which numbers count the lines or tokens that it drops.
class TextShrinker {
public:
    TextShrinker(std::string input, const ShrinkOracle& oracle)
        : search_(
              std::move(input), oracle, [](const std::string&) { return true; },
              [this](const std::string& text) { adopt(text); }) {}

    std::string run() {
        return search_.run([this](Int effort) {
            const std::size_t before = search_.improvements();
            drop_lines(effort);
            if (std::ssize(*lines_) <= effort) {
                drop_cases();
                drop_vertices();
            }
            for (Int line = 0; line < std::min(std::ssize(*lines_), effort); ++line) drop_tokens(line, effort);
            if (search_.improvements() != before) return;
            // The first line mostly holds counts, which would spoil every edit of many numbers at once.
            lower_numbers(search_, effort, [this] { return numbers(1); });
            lower_numbers(search_, effort, [this] { return numbers(0); });
            simplify_words(
                search_, effort, [this] { return words(); }, [](std::size_t) { return "0Aab"; });
        });
    }

private:
    void adopt(const std::string& text) {
        lines_ = std::make_shared<Lines>();
        for (const auto& line : split_lines(text)) lines_->push_back(split_words(line));
    }

    Int width(Int line) const { return line < std::ssize(*lines_) ? std::ssize((*lines_)[line]) : 0; }

    /// Lowers the `which`-th likeliest count before `end` by `amount`. The first line's numbers come first, then the
    /// nearest. Number 0 stands for no count.
    static bool lower_count(Lines& lines, Place end, Int which, Int amount) {
        if (which == 0) return true;
        for (Int step = 0; step <= end.line; ++step) {
            const Int line = step == 0 ? 0 : end.line + 1 - step;
            const Int usable = lines[line].size() <= longest_header ? std::ssize(lines[line]) : 0;
            for (Int i = 0; i < (line == end.line ? std::min<Int>(end.token, 1) : usable); ++i) {
                const auto count = plain_integer(lines[line][i]);
                if (!count || *count < amount || --which > 0) continue;
                lines[line][i] = std::to_string(*count - amount);
                return true;
            }
        }
        return false;
    }

    Candidate without_lines(Int start, Int length, Int which, Int amount) const {
        if (start + length > std::ssize(*lines_)) return std::nullopt;
        Lines lines = *lines_;
        if (!lower_count(lines, {start, 0}, which, amount)) return std::nullopt;
        lines.erase(lines.begin() + start, lines.begin() + start + length);
        return text_of(lines);
    }

    void drop_lines(Int effort) {
        search_.try_each(0, 1, [&](Int) { return without_lines(0, 1, 0, 0); });
        for (const Int lines_each : {1, 2}) {
            search_.try_chunks([&] { return (std::ssize(*lines_) - 1) / lines_each; }, effort, counts_tried,
                               [&](Int start, Int length, Int which) {
                                   return without_lines(1 + start * lines_each, length * lines_each, which, length);
                               });
        }
    }

    /// A case of several lines counts as one.
    void drop_cases() {
        constexpr Int longest_case = 12;
        OptionalInt at = longest_case;
        while (at) {
            at = search_.try_each(*at, std::ssize(*lines_) * longest_case,
                                  [&](Int i) { return without_lines(i / longest_case, i % longest_case + 1, 1, 1); });
        }
    }

    /// Reads the lines after the first as edges, and contracts one.
    Candidate contracted(Int line, bool counts_edges) const {
        if (width(line) < 2 || width(line) > 3 || width(0) < (counts_edges ? 2 : 1)) return std::nullopt;
        Lines lines = *lines_;
        const auto u = plain_integer(lines[line][0]);
        const auto v = plain_integer(lines[line][1]);
        if (!u || !v || !lower_count(lines, {1, 0}, 1, 1)) return std::nullopt;
        if (counts_edges && !lower_count(lines, {1, 0}, 2, 1)) return std::nullopt;
        const Int gone = std::max(*u, *v);
        lines.erase(lines.begin() + line);
        for (std::size_t i = 1; i < lines.size(); ++i) {
            for (std::size_t end = 0; end < 2 && std::ssize(lines[i]) == width(line); ++end) {
                const auto vertex = plain_integer(lines[i][end]);
                if (!vertex || *vertex < gone) continue;
                lines[i][end] = std::to_string(*vertex == gone ? std::min(*u, *v) : *vertex - 1);
            }
        }
        return text_of(lines);
    }

    void drop_vertices() {
        OptionalInt at = 2;
        while (at) {
            at = search_.try_each(*at, std::ssize(*lines_) * 2, [&](Int i) { return contracted(i / 2, i % 2 != 0); });
        }
    }

    enum class Drop { tokens, columns, merging, characters };

    /// Adds each dropped number to one that stays, the nearest first.
    static bool merge_away(Strings& line, Int start, Int length) {
        const Int kept = std::ssize(line) - length;
        for (Int i = 0; i < length && kept > 0; ++i) {
            const Int target = (std::max<Int>(start - 1, 0) + i) % kept;
            std::string& token = line[target < start ? target : target + length];
            const auto a = plain_integer(token);
            const auto b = plain_integer(line[start + i]);
            if (!a || !b) return false;
            token = std::to_string(saturating_sum(*a, *b));
        }
        return kept > 0;
    }

    Int extent(Int line, Drop drop) const {
        if (drop != Drop::characters) return width(line);
        return width(line) == 1 ? std::ssize((*lines_)[line][0]) : 0;
    }

    Candidate without_tokens(Place from, Int length, Int which, Drop drop) const {
        Lines lines = *lines_;
        const Place end{from.line, drop == Drop::characters ? 0 : from.token};
        if (!lower_count(lines, end, which, length)) return std::nullopt;
        if (drop == Drop::merging && !merge_away(lines[from.line], from.token, length)) return std::nullopt;
        const bool whole_block = drop == Drop::columns || drop == Drop::characters;
        Int line = from.line;
        do {
            if (drop == Drop::characters) {
                lines[line][0].erase(from.token, length);
            } else {
                lines[line].erase(lines[line].begin() + from.token, lines[line].begin() + from.token + length);
            }
            ++line;
        } while (whole_block && extent(line, drop) == extent(from.line, drop));
        return text_of(lines);
    }

    void drop_tokens(Int line, Int effort) {
        for (const Drop drop : {Drop::tokens, Drop::columns, Drop::merging, Drop::characters}) {
            search_.try_chunks([&] { return extent(line, drop); }, effort, counts_tried,
                               [&](Int start, Int length, Int which) {
                                   return without_tokens({line, start}, length, which, drop);
                               });
        }
    }

    /// The tokens from `first_line` on that `read` accepts.
    template <class Token, class Read, class Write>
    Tokens<Token> tokens(Int first_line, Read read, Write write) const {
        Tokens<Token> result;
        std::vector<Place> places;
        for (Int line = first_line; line < std::ssize(*lines_); ++line) {
            for (Int i = 0; i < width(line); ++i) {
                const std::optional<Token> value = read((*lines_)[line][i]);
                if (!value) continue;
                result.values.push_back(*value);
                places.push_back({line, i});
            }
        }
        result.write = [base = lines_, places = std::move(places), write](const std::vector<Token>& values) {
            Lines lines = *base;
            for (std::size_t i = 0; i < places.size(); ++i) lines[places[i].line][places[i].token] = write(values[i]);
            return text_of(lines);
        };
        return result;
    }

    Tokens<Int> numbers(Int first_line) const {
        return tokens<Int>(first_line, plain_integer, [](Int value) { return std::to_string(value); });
    }

    Tokens<std::string> words() const {
        const auto read = [](const std::string& token) { return plain_integer(token) ? Candidate() : token; };
        return tokens<std::string>(0, read, [](const std::string& word) { return word; });
    }

    ShrinkSearch search_;
    std::shared_ptr<Lines> lines_;
};

}  // namespace

std::string shrink_text(std::string input, const ShrinkOracle& oracle) {
    return TextShrinker(std::move(input), oracle).run();
}

}  // namespace gavel
