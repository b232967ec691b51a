#pragma once

#include "base/text.hpp"

namespace gavel {

/// A match of a POSIX extended regular expression.
struct PhraseMatch {
    std::size_t start = 0;
    std::size_t end = 0;
    /// Its groups, from 1.
    Strings groups{};
};

/// The first match from `from` on. Each pattern is compiled once.
std::optional<PhraseMatch> find_phrase(const std::string& pattern, const std::string& text, std::size_t from = 0);

std::vector<PhraseMatch> find_phrases(const std::string& pattern, const std::string& text);

}  // namespace gavel
