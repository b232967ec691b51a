#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gavel {

using Strings = std::vector<std::string>;

constexpr bool is_ascii_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

constexpr bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

constexpr char ascii_lower(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c;
}

std::string_view trim(std::string_view text);
std::string ascii_lower(std::string_view text);
bool contains(std::string_view text, std::string_view part);
bool contains(const Strings& words, std::string_view word);
bool contains_any(std::string_view text, const Strings& parts);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// Replaces each {{name}} that has a value. Nothing if the result would be longer than `limit`.
std::optional<std::string> fill_constants(std::string_view text, const std::map<std::string, std::string>& values,
                                          std::size_t limit);
/// The last match of a POSIX extended regular expression, in which ^ and $ match at each line. Empty if there is none.
std::string last_match(const std::string& pattern, const std::string& text);
Strings split(std::string_view text, char separator);
/// No empty line is made of a final newline.
Strings split_lines(std::string_view text);
/// Splits at runs of white space.
Strings split_words(std::string_view text);
/// Splits at white space outside single and double quotes, and drops the quotes.
Strings split_arguments(std::string_view text);
std::string join(const Strings& parts, std::string_view separator);
/// Joins the first five, and says how many more there are.
std::string join_first_few(Strings parts, std::string_view separator);

template <class T>
void append(std::vector<T>& items, const std::vector<T>& more) {
    items.insert(items.end(), more.begin(), more.end());
}

/// Nothing unless the whole text is the number, and the number is finite.
std::optional<std::int64_t> to_integer(std::string_view text);
std::optional<double> to_number(std::string_view text);

/// "2" before "10"; "a/1" before "a-b/1".
bool natural_less(std::string_view a, std::string_view b);

/// The fewest insertions, deletions and changes of a byte that make one of the other.
std::size_t edit_distance(std::string_view a, std::string_view b);

/// The candidate that the fewest edits make of `word`.
std::string nearest_word(std::string_view word, const Strings& candidates);

/// Quotes a word for a POSIX shell, if it needs it.
std::string shell_quote(std::string_view word);

/// "1 test", "2 tests".
std::string count_of(std::size_t count, std::string_view noun);

}  // namespace gavel
