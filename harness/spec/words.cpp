#include "spec/words.hpp"

#include <fmt/core.h>

namespace gavel {

std::string marks_fault(const Strings& words, std::string_view marks) {
    for (const char mark : marks) {
        std::size_t count = 0;
        for (const std::string& word : words) count += std::ranges::count(word, mark);
        if (count != 1) return fmt::format("has '{}' {}, not once", mark, count_of(count, "time"));
    }
    return "";
}

bool restore_marks(Strings& words, const WordDomain& domain) {
    std::string missing = domain.marks;
    if (missing.empty()) return true;
    for (std::string& word : words) {
        for (char& c : word) {
            if (domain.marks.find(c) != std::string::npos && std::erase(missing, c) == 0) c = domain.alphabet.front();
        }
    }
    for (const char letter : domain.alphabet) {
        for (std::string& word : words) {
            for (std::size_t at = word.find(letter); at != std::string::npos && !missing.empty();
                 at = word.find(letter, at)) {
                word[at] = missing.front();
                missing.erase(0, 1);
            }
        }
    }
    return missing.empty();
}

std::optional<std::size_t> unbalanced_bracket(std::string_view word) {
    std::size_t depth = 0;
    std::size_t outermost = 0;
    for (std::size_t i = 0; i < word.size(); ++i) {
        if (depth == 0 && word[i] == ')') return i;
        if (depth == 0) outermost = i;
        depth = word[i] == '(' ? depth + 1 : depth - 1;
    }
    return depth > 0 ? std::optional(outermost) : std::nullopt;
}

std::string brackets_of_tree(const Numbers& parents) {
    const std::size_t vertices = parents.size() + 1;
    Numbers lengths(vertices + 1, 2);
    for (std::size_t vertex = vertices; vertex >= 2; --vertex) lengths[parents[vertex - 2]] += lengths[vertex];
    std::string word(2 * parents.size(), ')');
    // Where the next child of each vertex opens.
    Numbers next(vertices + 1, 0);
    for (std::size_t vertex = 2; vertex <= vertices; ++vertex) {
        Int& opening = next[parents[vertex - 2]];
        word[opening] = '(';
        next[vertex] = opening + 1;
        opening += lengths[vertex];
    }
    return word;
}

void fit_brackets(std::string& word, Int start, Int count, Int pairs) {
    std::string kept;
    std::vector<bool> open_ones_go;
    Int opened = 0;
    for (const char c : word) {
        if (c == '(') {
            open_ones_go.push_back(opened >= start && opened < start + count);
            ++opened;
        }
        if (open_ones_go.empty() || !open_ones_go.back()) kept += c;
        if (c == ')' && !open_ones_go.empty()) open_ones_go.pop_back();
    }
    kept.resize(2 * pairs, ')');
    Int depth = 0;
    for (Int i = 0; i < 2 * pairs; ++i) {
        if (depth == 0) kept[i] = '(';
        if (depth == 2 * pairs - i) kept[i] = ')';
        depth += kept[i] == '(' ? 1 : -1;
    }
    word = std::move(kept);
}

}  // namespace gavel
