#include "base/text.hpp"

#include <regex.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <utility>

namespace gavel {
namespace {

/// Takes a run of digits off the front, and returns it without leading zeros.
std::string_view take_number(std::string_view& text) {
    std::string_view digits = text.substr(0, std::ranges::find_if_not(text, is_digit) - text.begin());
    text.remove_prefix(digits.size());
    while (digits.starts_with('0')) digits.remove_prefix(1);
    return digits;
}

template <class Number>
std::optional<Number> parse_whole(std::string_view text) {
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return value;
}

}  // namespace

std::string_view trim(std::string_view text) {
    while (!text.empty() && is_ascii_space(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_ascii_space(text.back())) text.remove_suffix(1);
    return text;
}

std::string ascii_lower(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) c = ascii_lower(c);
    return lower;
}

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

bool contains(const Strings& words, std::string_view word) {
    return std::ranges::count(words, word) > 0;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (std::size_t at = 0; !from.empty() && (at = text.find(from)) != std::string_view::npos;) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

bool contains_any(std::string_view text, const Strings& parts) {
    return std::ranges::any_of(parts, [&](const std::string& part) { return contains(text, part); });
}

std::optional<std::string> fill_constants(std::string_view text, const std::map<std::string, std::string>& values,
                                          std::size_t limit) {
    std::string result;
    for (std::size_t close = 0; !values.empty() && (close = text.find("}}")) != std::string_view::npos;) {
        const std::size_t open = text.rfind("{{", close);
        const auto value = open == std::string_view::npos
                               ? values.end()
                               : values.find(std::string(text.substr(open + 2, close - open - 2)));
        if (value == values.end())
            result.append(text.substr(0, close + 2));
        else
            result.append(text.substr(0, open)).append(value->second);
        if (result.size() > limit) return std::nullopt;
        text.remove_prefix(close + 2);
    }
    return result.append(text);
}

std::string last_match(const std::string& pattern, const std::string& text) {
    regex_t compiled;
    if (::regcomp(&compiled, pattern.c_str(), REG_EXTENDED | REG_NEWLINE) != 0) return {};
    std::string last;
    regmatch_t match{0, 0};
    for (const regoff_t end = text.size(); match.rm_so < end;) {
        match.rm_eo = end;
        if (::regexec(&compiled, text.c_str(), 1, &match, REG_STARTEND) != 0) break;
        last = text.substr(match.rm_so, match.rm_eo - match.rm_so);
        match.rm_so = match.rm_eo + 1;
    }
    ::regfree(&compiled);
    return last;
}

Strings split(std::string_view text, char separator) {
    Strings parts;
    for (std::size_t at = 0; (at = text.find(separator)) != std::string_view::npos; text.remove_prefix(at + 1))
        parts.emplace_back(text.substr(0, at));
    parts.emplace_back(text);
    return parts;
}

Strings split_lines(std::string_view text) {
    Strings lines = split(text, '\n');
    if (lines.back().empty()) lines.pop_back();
    return lines;
}

Strings split_words(std::string_view text) {
    Strings words;
    while (!(text = trim(text)).empty()) {
        words.emplace_back(text.begin(), std::ranges::find_if(text, is_ascii_space));
        text.remove_prefix(words.back().size());
    }
    return words;
}

Strings split_arguments(std::string_view text) {
    Strings words;
    char quote = 0;
    bool in_word = false;
    for (const char c : text) {
        if (!quote && is_ascii_space(c)) {
            in_word = false;
            continue;
        }
        if (!std::exchange(in_word, true)) words.emplace_back();
        if (quote ? c == quote : c == '"' || c == '\'')
            quote = quote ? '\0' : c;
        else
            words.back() += c;
    }
    return words;
}

std::string join(const Strings& parts, std::string_view separator) {
    std::string text;
    for (std::size_t i = 0; i < parts.size(); ++i) text.append(i ? separator : "").append(parts[i]);
    return text;
}

std::string join_first_few(Strings parts, std::string_view separator) {
    constexpr std::size_t most = 5;
    if (const std::size_t count = parts.size(); count > most) {
        parts.resize(most);
        parts.push_back("and " + std::to_string(count - most) + " more");
    }
    return join(parts, separator);
}

std::optional<std::int64_t> to_integer(std::string_view text) {
    return parse_whole<std::int64_t>(text);
}

std::optional<double> to_number(std::string_view text) {
    const auto value = parse_whole<double>(text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text);
    return value && std::isfinite(*value) ? value : std::nullopt;
}

bool natural_less(std::string_view a, std::string_view b) {
    const bool tie_break = a < b;
    const auto rank = [](char c) { return c == '/' ? -1 : static_cast<unsigned char>(c); };
    while (!a.empty() && !b.empty()) {
        if (is_digit(a[0]) && is_digit(b[0])) {
            const std::string_view x = take_number(a), y = take_number(b);
            if (x != y) return x.size() != y.size() ? x.size() < y.size() : x < y;
        } else if (a[0] != b[0]) {
            return rank(a[0]) < rank(b[0]);
        } else {
            a.remove_prefix(1);
            b.remove_prefix(1);
        }
    }
    return a.empty() == b.empty() ? tie_break : a.empty();
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j <= b.size(); ++j)
            diagonal = std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter != b[j - 1])}));
    }
    return row.back();
}

std::string nearest_word(std::string_view word, const Strings& candidates) {
    word = word.substr(0, 64);
    const auto best = std::ranges::min_element(candidates, [&](const auto& a, const auto& b) {
        // A word that was cut short is likelier than a mistyped one.
        return std::pair(!a.starts_with(word), edit_distance(word, a)) <
               std::pair(!b.starts_with(word), edit_distance(word, b));
    });
    return best == candidates.end() ? "" : *best;
}

std::string shell_quote(std::string_view word) {
    const auto plain = [](unsigned char c) {
        return std::isalnum(c) || c >= 0x80 || contains("_-+=./:,@%", std::string(1, c));
    };
    if (!word.empty() && std::ranges::all_of(word, plain)) return std::string(word);
    return "'" + replace_all(word, "'", "'\\''") + "'";
}

std::string count_of(std::size_t count, std::string_view noun) {
    return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

}  // namespace gavel
