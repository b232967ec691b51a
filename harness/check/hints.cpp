
#include <fmt/core.h>

#include <algorithm>

#include "check/compare.hpp"
#include "check/cursor.hpp"
#include "check/excerpt.hpp"
#include "check/numbers.hpp"

namespace gavel {
namespace {

using Kind = Comparator::Kind;

bool accepts(const Comparator& comparator, std::string_view output, std::string_view answer) {
    MemoryReader output_reader(output);
    MemoryReader answer_reader(answer);
    return compare(comparator, output_reader, answer_reader).decision == CheckResult::Decision::accepted;
}

std::string_view without_leading_space(std::string_view text) {
    while (!text.empty() && is_ascii_space(text.front())) text.remove_prefix(1);
    return text;
}

/// Empty at the end of the text.
std::string_view take_token(std::string_view& text) {
    text = without_leading_space(text);
    const std::string_view token = text.substr(0, fastest_loops().token_size(text));
    text.remove_prefix(token.size());
    return token;
}

/// The next line that is not blank, or nothing at the end of the text.
std::string_view take_line(std::string_view& text) {
    text = without_leading_space(text);
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(line.size());
    while (!line.empty() && is_ascii_space(line.back())) line.remove_suffix(1);
    return line;
}

bool is_written_as_integer(std::string_view token) {
    return token.find_first_of(".eE") == std::string_view::npos;
}

std::string closeness_hint(const Comparator& comparator, std::string_view output, std::string_view answer) {
    constexpr struct {
        std::string_view name;
        double value;
    } tolerances[] = {{"1e-9", 1e-9}, {"1e-6", 1e-6}, {"1e-5", 1e-5}, {"1e-4", 1e-4}, {"1e-3", 1e-3}, {"1e-2", 1e-2}};
    const auto* tolerance = std::begin(tolerances);
    for (;;) {
        const std::string_view found = take_token(output);
        const std::string_view expected = take_token(answer);
        if (found.empty() && expected.empty()) break;
        if (found == expected) continue;
        // Two large integers can be close, but a tolerance would only hide the fault.
        if (is_written_as_integer(found) && is_written_as_integer(expected)) return {};
        const auto found_number = parse_decimal(found);
        const auto expected_number = parse_decimal(expected);
        if (!found_number || !expected_number) return {};
        while (!within_tolerance({Kind::tokens, false, tolerance->value, tolerance->value}, *found_number,
                                 *expected_number)) {
            if (++tolerance == std::end(tolerances)) return {};
        }
    }
    return fmt::format("The numbers are close: {}use --checker float:{} if the problem allows that error.",
                       has_tolerance(comparator) ? "print more digits, or " : "", tolerance->name);
}

/// For an output that is the answer with other lines among its own.
std::string extra_lines_hint(const Comparator& comparator, std::string_view output, std::string_view answer) {
    std::string_view first_extra;
    std::string_view expected = take_line(answer);
    for (std::string_view found = take_line(output); !found.empty(); found = take_line(output)) {
        if (!expected.empty() && accepts(comparator, found, expected)) {
            expected = take_line(answer);
        } else if (first_extra.empty()) {
            first_extra = found;
        }
    }
    if (!expected.empty() || first_extra.empty()) return {};
    return fmt::format("The output has the answer and extra lines such as {}: print debug text to standard error.",
                       quoted_excerpt(first_extra));
}

/// For an output that is the answer with words among its tokens, as in "Enter n: 5".
std::string prompt_hint(std::string_view output, std::string_view answer) {
    const auto is_letter = [](char byte) { return ascii_lower(byte) >= 'a' && ascii_lower(byte) <= 'z'; };
    std::string_view first_word;
    std::string_view expected = take_token(answer);
    for (std::string_view found = take_token(output); !found.empty(); found = take_token(output)) {
        std::string_view extra = found;
        if (!expected.empty() && found.ends_with(expected)) {
            const std::string_view label = found.substr(0, found.size() - expected.size());
            if (label.empty() || label.find_last_of(":=?>") == label.size() - 1) {
                extra = label;
                expected = take_token(answer);
            }
        }
        if (first_word.empty() && std::ranges::any_of(extra, is_letter)) first_word = extra;
    }
    if (!expected.empty() || first_word.empty()) return {};
    return fmt::format(
        "The output has the answer and extra text such as {}: print no prompts or labels, or use --checker prompts.",
        quoted_excerpt(first_word));
}

}  // namespace

std::string wrong_answer_hint(const Comparator& comparator, std::string_view output, std::string_view answer) {
    if (comparator.kind == Kind::prompts || comparator.kind == Kind::json || accepts(comparator, output, answer))
        return {};
    Comparator by_tokens = comparator;
    by_tokens.kind = Kind::tokens;
    if (accepts(by_tokens, output, answer)) {
        return "Only white space differs: use --checker tokens if the problem allows any spacing.";
    }
    if (without_leading_space(output).empty()) {
        return "The solution printed nothing: write to standard output and flush it, or use --output-file if the "
               "problem names a file.";
    }
    if (accepts({.ignore_case = true}, output, answer)) {
        return "Only letter case differs: use --checker nocase if the problem allows either case.";
    }
    if (std::string hint = closeness_hint(comparator, output, answer); !hint.empty()) return hint;
    if (std::string hint = extra_lines_hint(by_tokens, output, answer); !hint.empty()) return hint;
    return prompt_hint(output, answer);
}

}  // namespace gavel
