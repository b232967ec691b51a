// An output is read in a few ways, each of which leaves more of it out than the one before. One reading must be the
// answer and nothing else, so a program that prints every candidate passes in none.
#include <fmt/core.h>
#include <algorithm>
#include <set>

#include "check/compare.hpp"
#include "check/excerpt.hpp"
#include "check/numbers.hpp"

namespace gavel {
namespace {

/// The labels that a reading leaves out: prompts that state nothing, such as "Number 2:"; all prompts; or statements
/// such as "The sum of 1 and 2 is" too.
enum class LeftOut { plain_prompts, prompts, statements };

/// The whole lines that it leaves out.
enum class Lines { none, courtesies, chatter };

bool is_letter_byte(char c) {
    return c < 0 || c == '_' || (ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z');
}

/// Where the first label of the line ends, or 0.
std::size_t end_of_label(std::string_view line, LeftOut left_out) {
    for (std::size_t at = 0; at < line.size(); ++at) {
        const std::string_view rest = line.substr(at);
        const bool is_in_time = at > 0 && is_digit(line[at - 1]) && rest.size() > 1 && is_digit(rest[1]);
        if ((rest[0] == ':' && !is_in_time) || rest[0] == '?' || rest[0] == '>') return at + 1;
        for (const std::string_view wide : {"：", "？"})
            if (rest.starts_with(wide)) return at + wide.size();
        for (const std::string_view verb : {"=", " is ", " are ", " equals "})
            if (left_out == LeftOut::statements && rest.starts_with(verb)) return at + verb.size();
    }
    return 0;
}

bool is_request(std::string_view text) {
    const Strings words = split_words(ascii_lower(text));
    return !words.empty() &&
           (contains({"enter", "please", "input", "type", "give", "insert", "press"}, words.front()) ||
            words.back().ends_with('?'));
}

bool ends_with_prompt_mark(std::string_view label) {
    return end_of_label(label, LeftOut::prompts) == label.size();
}

/// A label that the answer has too, or that holds the value of the label before it, is a part of the result.
std::string without_labels(std::string_view line, LeftOut left_out, const std::set<std::string>& answers_labels,
                           bool is_numeric) {
    std::string kept, previous;
    for (std::size_t end = 0; (end = end_of_label(line, left_out)) > 0; line.remove_prefix(end)) {
        const std::string label(trim(line.substr(0, end)));
        const bool starts_with_value =
            is_digit(label.front()) || (label.size() > 1 && label.front() == '-' && is_digit(label[1]));
        const bool follows_statement = !previous.empty() && !ends_with_prompt_mark(previous);
        const bool follows_heading = !previous.empty() && !is_request(previous) && ends_with_prompt_mark(label);
        const bool holds_value =
            left_out == LeftOut::statements
                ? (follows_statement && !is_numeric) || (starts_with_value && (follows_statement || follows_heading))
                : starts_with_value;
        // As in "The sum is 3. Again?"
        const bool states_something = end_of_label(label, LeftOut::statements) < label.size();
        if (answers_labels.contains(label) || holds_value || (states_something && left_out == LeftOut::plain_prompts))
            kept += line.substr(0, end);
        previous = label;
    }
    return kept.append(line);
}

/// Of "Enter a number42", the 42. A number that stands apart is the prompt's own, unless the output ends with it.
std::string number_after_request(std::string_view line, bool is_last) {
    line = trim(line);
    const std::size_t start = line.find_last_not_of("0123456789.-") + 1;
    return is_last || (start > 0 && line[start - 1] != ' ') ? std::string(line.substr(start)) : "";
}

/// Digits that end a name, as in "x1", are no number.
void add_numbers(const std::string& line, Strings& numbers) {
    const auto digit_at = [&](std::size_t at) { return at < line.size() && is_digit(line[at]); };
    for (std::size_t at = 0; at < line.size();) {
        const bool follows_name =
            at > 0 && line[at - 1] > 0 && (is_letter_byte(line[at - 1]) || is_digit(line[at - 1]));
        const std::size_t sign = line[at] == '-', point = at + sign < line.size() && line[at + sign] == '.';
        std::size_t end = at + sign + point;
        if (follows_name || !digit_at(end)) {
            ++at;
            continue;
        }
        while (digit_at(end) ||
               (end < line.size() && (line[end] == '.' || ascii_lower(line[end]) == 'e') && digit_at(end + 1)))
            ++end;
        if (end + 2 < line.size() && ascii_lower(line[end]) == 'e' && (line[end + 1] == '-' || line[end + 1] == '+') &&
            digit_at(end + 2))
            for (end += 2; digit_at(end);) ++end;
        numbers.push_back(line.substr(at, end - at));
        at = end;
    }
}

bool is_bare_word(std::string_view line) {
    return !trim(line).empty() && std::ranges::all_of(trim(line), [](char c) { return c > 0 && is_letter_byte(c); });
}

class PromptedComparison {
public:
    PromptedComparison(const std::string& output, const std::string& answer)
        : lines_(split_lines(std::string(trim(output)))),
          lower_answer_(ascii_lower(answer)),
          expected_(split_words(answer)),
          is_numeric_(!expected_.empty() && std::ranges::all_of(expected_, [](const std::string& token) {
              return parse_decimal(token).has_value() && token.front() != '+';
          })) {
        for (const std::string& line : split_lines(answer)) {
            add_labels(line);
            line_lengths_.insert(split_words(line).size());
        }
    }

    CheckResult run() const {
        for (const LeftOut left_out : {LeftOut::plain_prompts, LeftOut::prompts, LeftOut::statements}) {
            for (const Lines lines : {Lines::none, Lines::courtesies, Lines::chatter})
                if (is_answer(reading(left_out, lines))) return {};
        }
        const Strings found = reading(LeftOut::prompts, Lines::courtesies);
        const auto [left, right] = std::ranges::mismatch(found, expected_);
        const auto shown = [](auto token, const Strings& tokens) {
            return token == tokens.end() ? std::string(end_of_output) : quoted_excerpt(*token);
        };
        return {CheckResult::Decision::wrong,
                fmt::format("past the prompts: expected {}, found {}", shown(right, expected_), shown(left, found))};
    }

private:
    void add_labels(std::string_view line) {
        for (std::size_t end = end_of_label(line, LeftOut::prompts); end > 0;
             end = end_of_label(line, LeftOut::prompts)) {
            labels_.emplace(trim(line.substr(0, end)));
            line.remove_prefix(end);
        }
    }

    /// Such as "The answer is NO".
    bool states_an_answer(const std::string& line) const {
        return end_of_label(line, LeftOut::statements) > 0 &&
               line_lengths_.contains(split_words(without_labels(line, LeftOut::statements, labels_, true)).size());
    }

    /// Where the answer is a sentence itself, only its words tell chatter from another candidate.
    bool is_courtesy(const std::string& line) const {
        static const Strings words = split_words("welcome hello bye thank please enter press program done finished");
        const auto says = [&](const std::string& word) {
            return contains(ascii_lower(line), word) && !contains(lower_answer_, word);
        };
        return std::ranges::none_of(line, is_digit) && std::ranges::any_of(words, says);
    }

    /// A rule, or a sentence that states nothing and has no word of the answer.
    bool is_chatter(const std::string& line) const {
        constexpr std::size_t least_words = 3;
        const Strings words = split_words(line);
        if (std::ranges::any_of(line, is_digit)) return false;
        if (std::ranges::none_of(line, is_letter_byte)) return true;
        const auto is_of_answer = [&](const std::string& word) {
            return !is_numeric_ && contains(expected_, word.substr(0, word.find_last_not_of(".,!") + 1));
        };
        return words.size() >= least_words && end_of_label(line, LeftOut::statements) == 0 &&
               std::ranges::none_of(words, is_of_answer);
    }

    bool is_left_out(const std::string& line, Lines lines) const {
        if (lines == Lines::none || states_an_answer(line)) return false;
        return is_courtesy(line) || (lines == Lines::chatter && is_chatter(line));
    }

    Strings reading(LeftOut left_out, Lines lines) const {
        Strings tokens;
        for (const std::string& line : lines_) {
            const std::string rest = without_labels(line, left_out, labels_, is_numeric_);
            const bool is_last = &line == &lines_.back();
            if (!is_numeric_) {
                if (rest != line || !is_left_out(line, lines)) append(tokens, split_words(rest));
            } else if (is_request(rest) && end_of_label(rest, LeftOut::statements) == 0) {
                add_numbers(number_after_request(rest, is_last), tokens);
            } else if (is_last && is_bare_word(line) && !is_courtesy(line)) {
                // It is one result too many, as a "Fizz" would be.
                tokens.push_back(line);
            } else {
                add_numbers(rest, tokens);
            }
        }
        return tokens;
    }

    bool is_answer(const Strings& tokens) const {
        return std::ranges::equal(tokens, expected_, [](const std::string& found, const std::string& expected) {
            return found == expected || found == expected + "." || found == expected + "!";
        });
    }

    Strings lines_;
    std::string lower_answer_;
    Strings expected_;
    bool is_numeric_;
    std::set<std::string> labels_;
    /// Of the answer's lines, in words.
    std::set<std::size_t> line_lengths_;
};

}  // namespace

CheckResult compare_past_prompts(const std::string& output, const std::string& answer) {
    return split_words(output) == split_words(answer) ? CheckResult() : PromptedComparison(output, answer).run();
}

}  // namespace gavel
