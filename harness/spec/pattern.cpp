#include "spec/pattern.hpp"

#include <set>

#include <bit>
#include <limits>
#include "spec/syntax.hpp"

namespace gavel {
namespace {

constexpr const char* pattern_remedy = "a pattern has characters, \\ escapes, [classes], (groups), |, ? and {m,n}";

std::string characters_between(char first, char last) {
    std::string characters;
    for (char c = first; c <= last; ++c) characters += c;
    return characters;
}

std::string in_order(const std::string& characters) {
    const std::set<char> different(characters.begin(), characters.end());
    return {different.begin(), different.end()};
}

/// Lengths and steps stop growing just past the limit on an input.
Int within_limit(Wide count) {
    return static_cast<Int>(std::min<Wide>(count, max_input_values + 1));
}

/// Parses a pattern by recursive descent.
class PatternParser {
public:
    explicit PatternParser(SpecScanner& scanner) : scanner_(scanner) {}

    Pattern alternatives(int depth) {
        Pattern either{.kind = Pattern::Kind::alternatives, .lengths = {INT64_MAX, 0}};
        do {
            const Pattern& part = either.parts.emplace_back(sequence(depth));
            either.lengths = {std::min(either.lengths.low, part.lengths.low),
                              std::max(either.lengths.high, part.lengths.high)};
            either.least_steps = std::max(either.least_steps, part.least_steps);
        } while (scanner_.take("|"));
        return either.parts.size() == 1 ? either.parts.front() : either;
    }

private:
    Pattern sequence(int depth) {
        Pattern all;
        while (!scanner_.at_end() && !contains("|)\"", std::string(1, scanner_.peek()))) {
            // The whole text must match anyway.
            if (scanner_.take("^") || scanner_.take("$")) continue;
            const Pattern& part = all.parts.emplace_back(repeated(atom(depth)));
            all.lengths = {within_limit(all.lengths.low + part.lengths.low),
                           within_limit(all.lengths.high + part.lengths.high)};
            all.least_steps = within_limit(all.least_steps + part.least_steps);
        }
        return all;
    }

    Pattern atom(int depth) {
        const std::size_t at = scanner_.offset();
        if (scanner_.take("(")) {
            if (depth >= max_spec_nesting)
                scanner_.fail(at, "groups nest deeper than the limit of " + std::to_string(max_spec_nesting),
                              "use fewer brackets");
            scanner_.take("?:");
            Pattern group = alternatives(depth + 1);
            scanner_.expect(")", "close the group, or write \\( for a bracket");
            return group;
        }
        if (contains("*+?{", std::string(1, scanner_.peek())))
            scanner_.fail(at, "there is nothing here to repeat", "put \\ before it for the character itself");
        const std::string characters = scanner_.take("[")   ? character_class(at)
                                       : scanner_.take(".") ? characters_between('!', '~')
                                                            : character();
        return {.kind = Pattern::Kind::character, .characters = in_order(characters), .lengths = {1, 1}};
    }

    /// One character, or all those of an escape such as \d.
    std::string character() {
        const std::size_t at = scanner_.offset();
        if (scanner_.take("\\d")) return characters_between('0', '9');
        if (scanner_.take("\\s")) return " ";
        if (scanner_.take("\\w"))
            return characters_between('0', '9') + characters_between('A', 'Z') + characters_between('a', 'z') + "_";
        const bool is_escaped = scanner_.take("\\");
        const char c = scanner_.peek();
        scanner_.check_length();
        if (c < ' ' || c > '~')
            scanner_.fail(scanner_.offset(), "expected a character, found " + scanner_.found(),
                          "use visible ASCII characters and spaces, and close the pattern with \"");
        if (is_escaped && (is_digit(c) || (ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z')))
            scanner_.fail(at, "this escape is not known", "use \\d, \\w, \\s or a class such as [a-z]");
        return {scanner_.next()};
    }

    std::string character_class(std::size_t start) {
        const bool is_negated = scanner_.take("^");
        std::string listed;
        while (!scanner_.take("]")) {
            const std::size_t at = scanner_.offset();
            const std::string first = character();
            const bool is_range = first.size() == 1 && scanner_.peek(1) != ']' && scanner_.take("-");
            const std::string range = is_range ? characters_between(first.front(), character().back()) : first;
            if (range.empty()) scanner_.fail(at, "this range of characters is empty", "write a-z, or \\- for a minus");
            listed += range;
        }
        std::string characters = is_negated ? characters_between('!', '~') : listed;
        if (is_negated) std::erase_if(characters, [&](char c) { return listed.find(c) != std::string::npos; });
        if (characters.empty()) scanner_.fail(start, "this class has no character", "write it as in [a-z]");
        return characters;
    }

    Int number() {
        const std::size_t at = scanner_.offset();
        std::string digits;
        while (is_digit(scanner_.peek())) digits += scanner_.next();
        const auto value = to_integer(digits);
        if (!value || *value > max_input_values)
            scanner_.fail(at, "a repeat needs a count of at most " + std::to_string(max_input_values),
                          "write it as in [a-z]{3} or [a-z]{1,100}");
        return *value;
    }

    Pattern repeated(Pattern part) {
        const std::size_t at = scanner_.offset();
        if (scanner_.take("*") || scanner_.take("+"))
            scanner_.fail(at, "a repeat needs a bound", "write {0,100} for *, and {1,100} for +");
        Interval times{0, 1};
        if (scanner_.take("{")) {
            times.low = number();
            times.high = scanner_.take(",") ? number() : times.low;
            scanner_.expect("}", pattern_remedy);
            if (times.empty()) scanner_.fail(at, "this range is empty", "put the lower count first");
        } else if (!scanner_.take("?")) {
            return part;
        }
        const Interval lengths{within_limit(Wide{part.lengths.low} * times.low),
                               within_limit(Wide{part.lengths.high} * times.high)};
        const Int steps = within_limit(Wide{part.least_steps} * std::max<Int>(times.low, 1));
        return {Pattern::Kind::repetition, "", {std::move(part)}, times, lengths, steps};
    }

    SpecScanner& scanner_;
};

/// Offsets into a text, in order.
using Offsets = std::vector<std::size_t>;

/// Where a match may end, if it starts at any of `starts`.
Offsets match_ends(const Pattern& pattern, std::string_view text, const Offsets& starts);

Offsets repetition_ends(const Pattern& pattern, std::string_view text, Offsets starts) {
    const Pattern& part = pattern.parts.front();
    // A part that may be empty need not come at all.
    const Int required = part.lengths.low == 0 ? 0 : pattern.times.low;
    for (Int left = required; left > 0 && !starts.empty(); --left) starts = match_ends(part, text, starts);
    std::set<std::size_t> ends(starts.begin(), starts.end());
    for (Int left = pattern.times.high - required; left > 0 && !starts.empty(); --left) {
        starts = match_ends(part, text, starts);
        // One that fewer rounds have reached leads nowhere new.
        std::erase_if(starts, [&](std::size_t offset) { return !ends.insert(offset).second; });
    }
    return {ends.begin(), ends.end()};
}

Offsets match_ends(const Pattern& pattern, std::string_view text, const Offsets& starts) {
    Offsets ends;
    switch (pattern.kind) {
        case Pattern::Kind::character:
            for (const std::size_t start : starts) {
                if (start < text.size() && pattern.characters.find(text[start]) != std::string::npos)
                    ends.push_back(start + 1);
            }
            return ends;
        case Pattern::Kind::sequence:
            ends = starts;
            for (const Pattern& part : pattern.parts) ends = match_ends(part, text, ends);
            return ends;
        case Pattern::Kind::alternatives:
            for (const Pattern& part : pattern.parts) append(ends, match_ends(part, text, starts));
            std::ranges::sort(ends);
            ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
            return ends;
        case Pattern::Kind::repetition:
            break;
    }
    return repetition_ends(pattern, text, starts);
}

/// Offsets into a text of under 64 characters, as bits. Most tokens are that short, and there may be millions.
using OffsetBits = std::uint64_t;

OffsetBits short_match_ends(const Pattern& pattern, std::string_view text, OffsetBits starts) {
    if (starts == 0 || pattern.lengths.low > std::ssize(text)) return 0;
    OffsetBits ends = 0;
    switch (pattern.kind) {
        case Pattern::Kind::character:
            for (; starts != 0; starts &= starts - 1) {
                const std::size_t start = std::countr_zero(starts);
                if (start < text.size() && pattern.characters.find(text[start]) != std::string::npos)
                    ends |= OffsetBits{2} << start;
            }
            return ends;
        case Pattern::Kind::sequence:
            for (auto part = pattern.parts.begin(); part != pattern.parts.end() && starts != 0; ++part)
                starts = short_match_ends(*part, text, starts);
            return starts;
        case Pattern::Kind::alternatives:
            for (const Pattern& part : pattern.parts) ends |= short_match_ends(part, text, starts);
            return ends;
        case Pattern::Kind::repetition:
            break;
    }
    const Pattern& part = pattern.parts.front();
    const Int required = part.lengths.low == 0 ? 0 : pattern.times.low;
    for (Int round = 0; round < pattern.times.high && starts != 0; ++round) {
        if (round >= required) ends |= starts;
        starts = short_match_ends(part, text, starts) & ~ends;
    }
    return ends | starts;
}

/// One that is not longer than the shortest by more than `spare`.
const Pattern& pick_alternative(const Pattern& pattern, const PatternChoices& choices, Int& spare) {
    const auto is_affordable = [&](const Pattern& part) {
        return part.lengths.low - pattern.lengths.low <= std::max<Int>(spare, 0);
    };
    auto chosen = std::ranges::find_if(pattern.parts, is_affordable);
    for (Int left = choices.pick(std::ranges::count_if(pattern.parts, is_affordable)); left > 0; --left)
        chosen = std::find_if(chosen + 1, pattern.parts.end(), is_affordable);
    spare -= chosen->lengths.low - pattern.lengths.low;
    return *chosen;
}

void spell_into(std::string& text, const Pattern& pattern, const PatternChoices& choices, Int& spare) {
    switch (pattern.kind) {
        case Pattern::Kind::character:
            text += pattern.characters[choices.pick(std::ssize(pattern.characters))];
            return;
        case Pattern::Kind::sequence:
            for (const Pattern& part : pattern.parts) spell_into(text, part, choices, spare);
            return;
        case Pattern::Kind::alternatives:
            return spell_into(text, pick_alternative(pattern, choices, spare), choices, spare);
        case Pattern::Kind::repetition:
            break;
    }
    const Pattern& part = pattern.parts.front();
    const Int cost = part.lengths.low > 0 ? part.lengths.low : part.least_steps;
    const Int affordable = pattern.times.low + std::max<Int>(spare, 0) / cost;
    const Int times = choices.repeat({pattern.times.low, std::min(pattern.times.high, affordable)});
    spare -= (times - pattern.times.low) * cost;
    for (Int left = times; left > 0 && std::ssize(text) <= max_input_values; --left)
        spell_into(text, part, choices, spare);
}

}  // namespace

Pattern parse_pattern(SpecScanner& scanner) {
    const std::size_t at = scanner.offset();
    scanner.expect("\"", "put the pattern in double quotes, as in pattern(\"[a-z]{1,9}\")");
    Pattern pattern = PatternParser(scanner).alternatives(0);
    scanner.expect("\"", pattern_remedy);
    if (pattern.least_steps > max_input_values)
        scanner.fail(at, "this pattern is larger than the limit of " + count_of(max_input_values, "value"),
                     "lower its counts");
    if (pattern.lengths.high == 0) scanner.fail(at, "this pattern is empty", pattern_remedy);
    return pattern;
}

bool matches(const Pattern& pattern, std::string_view text) {
    if (text.size() < std::numeric_limits<OffsetBits>::digits)
        return (short_match_ends(pattern, text, 1) >> text.size() & 1) != 0;
    const Offsets ends = match_ends(pattern, text, {0});
    return !ends.empty() && ends.back() == text.size();
}

std::string characters_of(const Pattern& pattern) {
    std::string characters = pattern.characters;
    for (const Pattern& part : pattern.parts) characters += characters_of(part);
    return in_order(characters);
}

std::string spell(const Pattern& pattern, const PatternChoices& choices, Int spare) {
    std::string text;
    spell_into(text, pattern, choices, spare);
    return text;
}

}  // namespace gavel
