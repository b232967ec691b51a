#include <algorithm>
#include <tuple>

#include "spec/shrink.hpp"

namespace gavel {
namespace {

__extension__ using Magnitude = unsigned __int128;

constexpr std::size_t most_digits = 24;

/// A number counts by its digits, so reals compare at equal decimals. A word counts by its length, above any number.
Magnitude magnitude_of(std::string_view token) {
    const Magnitude as_word = (Magnitude{1} << 80) + token.size();
    if (token.size() > 1 && token.front() == '-') token.remove_prefix(1);
    if (token.size() > most_digits || token.front() == '.') return as_word;
    Magnitude value = 0;
    bool after_point = false;
    for (const char c : token) {
        if (c >= '0' && c <= '9') {
            value = value * 10 + (c - '0');
        } else if (c == '.' && !after_point) {
            after_point = true;
        } else {
            return as_word;
        }
    }
    return value;
}

auto rank_of(std::string_view text) {
    std::vector<Magnitude> magnitudes;
    Magnitude total = 0;
    for (auto start = text.begin(); (start = std::find_if_not(start, text.end(), is_ascii_space)) != text.end();) {
        const auto end = std::find_if(start, text.end(), is_ascii_space);
        total += magnitudes.emplace_back(magnitude_of({start, end}));
        start = end;
    }
    const std::size_t tokens = magnitudes.size();
    return std::tuple(tokens, total, std::move(magnitudes), text.size(), text);
}

}  // namespace

bool is_smaller_input(std::string_view a, std::string_view b) {
    return rank_of(a) < rank_of(b);
}

}  // namespace gavel
