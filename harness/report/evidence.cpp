#include "report/evidence.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/display.hpp"

namespace gavel {
namespace {

constexpr std::size_t field_indent = 12;
constexpr std::size_t most_excerpt_lines = 6;
constexpr std::size_t most_unchecked_lines = 40;
constexpr std::size_t most_error_lines = 12;
constexpr std::size_t most_dialogue_lines = 20;
constexpr std::size_t most_message_lines = 30;
constexpr std::size_t longest_message_line = 400;

Strings last_lines(std::string_view bytes, std::size_t most, const Style& style) {
    const Strings lines = printable_lines(bytes);
    const std::size_t hidden = lines.size() - std::min(lines.size(), most);
    Strings shown;
    if (hidden) shown.push_back(paint("… " + count_of(hidden, "earlier line"), Tone::faint, style));
    for (std::size_t i = hidden; i < lines.size(); ++i) shown.push_back(cut_to_width(lines[i], style.width));
    return shown;
}

/// Breaks prose at spaces.
Strings wrap(std::string_view bytes, std::size_t width) {
    Strings lines;
    for (const std::string& paragraph : printable_lines(bytes)) {
        std::string line;
        for (const std::string& word : split_words(paragraph)) {
            if (!line.empty() && display_width(line) + 1 + display_width(word) > width) {
                lines.push_back(line);
                line.clear();
            }
            line += (line.empty() ? "" : " ") + word;
        }
        lines.push_back(line);
    }
    return lines;
}

}  // namespace

std::string render_field(std::string_view label, const Strings& lines, const Style& style) {
    std::string text;
    for (const std::string& line : lines) {
        const std::string_view name = text.empty() ? label : "";
        const std::size_t padding = field_indent - std::min(field_indent - 1, 2 + display_width(name));
        text += fmt::format("  {}{}{}\n", paint(name, Tone::accent, style), std::string(padding, ' '), line);
    }
    return text;
}

std::string render_message(std::string_view message, const Style& style) {
    const Strings lines = printable_lines(message);
    const std::size_t shown = std::min(lines.size(), most_message_lines);
    std::string text;
    for (std::size_t i = 0; i < shown; ++i) text += "  " + cut_to_width(lines[i], longest_message_line) + '\n';
    if (shown < lines.size())
        text += paint("  … " + count_of(lines.size() - shown, "more line"), Tone::faint, style) + '\n';
    return text;
}

std::string render_compile_error(std::string_view message, const Style& style) {
    constexpr std::size_t lines_before = 3;
    const Strings lines = split_lines(message);
    const std::size_t error = first_error_line(lines);
    if (error + lines_before < most_message_lines) return render_message(message, style);
    const std::size_t hidden = error - lines_before;
    return paint("  … " + count_of(hidden, "earlier line"), Tone::faint, style) + '\n' +
           render_message(join({lines.begin() + hidden, lines.end()}, "\n"), style);
}

std::string render_evidence(const Evidence& evidence, Shown shown, const Style& style, bool is_accepted) {
    constexpr std::size_t no_limit = 1 << 20;
    const bool in_full = shown == Shown::in_full;
    const Style inner{style.colour, room_after(field_indent, style)};
    const Style uncut{style.colour, in_full ? no_limit : inner.width};
    const auto field = [&](std::string_view label, const Excerpt& excerpt, std::size_t most) {
        // A mark must stay under its character, which it would not in a line that wraps.
        return render_field(label, excerpt_lines(excerpt, in_full ? no_limit : most, excerpt.mark ? inner : uncut),
                            style);
    };
    std::string text;
    if (shown == Shown::everything || in_full) text += field("input", evidence.input, most_excerpt_lines);
    if (shown == Shown::output_alone) {
        text += field("output", evidence.output, most_unchecked_lines);
    } else if (!evidence.interactive) {
        const bool shows_answer = evidence.answer && !is_accepted;
        if (shows_answer) text += field("expected", *evidence.answer, most_excerpt_lines);
        text += field(shows_answer ? "found" : "output", evidence.output, most_excerpt_lines);
    }
    text += render_field("stderr", last_lines(evidence.errors, in_full ? no_limit : most_error_lines, uncut), style);
    Strings dialogue = last_lines(evidence.dialogue, in_full ? no_limit : most_dialogue_lines, uncut);
    if (!dialogue.empty())
        dialogue.insert(dialogue.begin(), paint("(from a second run: > solution, < interactor)", Tone::faint, style));
    text += render_field("dialogue", dialogue, style);
    return text + render_field("hint", wrap(evidence.hint, inner.width), style);
}

namespace {

constexpr std::size_t lines_before_mark = 2;

bool continues_character(char byte) {
    return (byte & 0xc0) == 0x80;
}

/// Keeps the end of printable text, starting it with "…" if it was cut.
std::string cut_start_to_width(std::string_view text, std::size_t width) {
    if (display_width(text) <= width) return std::string(text);
    std::size_t start = text.size();
    for (std::size_t at = start, used = 1; at-- > 0;) {
        if (continues_character(text[at])) continue;
        used += display_width(text.substr(at, start - at));
        if (used > width) break;
        start = at;
    }
    return "…" + std::string(text.substr(start));
}

struct Line {
    std::string_view bytes;
    std::optional<std::size_t> mark{};
    bool cut_before = false;
    bool cut_after = false;
    /// What to say beside the mark when there is no character to see above it.
    std::string_view note{};
};

std::string_view note_on_mark(const Excerpt& excerpt, std::size_t mark) {
    if (mark == excerpt.text.size()) return excerpt.cut_after ? "" : " the end";
    if (excerpt.text[mark] == '\n') return " line end";
    return excerpt.text[mark] == ' ' ? " space" : "";
}

std::vector<Line> lines_of(const Excerpt& excerpt) {
    const std::string_view text = excerpt.text;
    const std::size_t mark = excerpt.mark ? std::min(*excerpt.mark, text.size()) : std::string_view::npos;
    std::vector<Line> lines;
    for (std::size_t start = 0; start < text.size() || start == mark;) {
        const std::size_t end = std::min(text.find('\n', start), text.size());
        Line line{text.substr(start, end - start)};
        line.cut_before = start == 0 && excerpt.cut_before;
        line.cut_after = end == text.size() && excerpt.cut_after;
        if (mark >= start && mark <= end) {
            line.mark = start_of_character(line.bytes, mark - start);
            line.note = note_on_mark(excerpt, mark);
        }
        lines.push_back(line);
        start = end + 1;
    }
    return lines;
}

/// The line, and under it the mark if it has one.
Strings draw(const Line& line, std::size_t room, const Style& style) {
    const std::size_t mark = line.mark.value_or(0);
    std::string before = (line.cut_before ? "…" : "") + printable_line(line.bytes.substr(0, mark));
    std::string after = printable_line(line.bytes.substr(mark)) + (line.cut_after ? "…" : "");
    if (!line.mark) return {cut_to_width(before + after, room)};

    const std::size_t wanted_after = std::max(std::min(display_width(after), room / 2), line.note.size() + 1);
    before = cut_start_to_width(before, room - wanted_after);
    const std::size_t column = display_width(before);
    after = cut_to_width(after, room - column);
    const std::size_t token_end = std::min(after.find(' '), after.size());
    return {before + paint(after.substr(0, token_end), Tone::caution, style) + after.substr(token_end),
            std::string(column, ' ') + paint("^" + std::string(line.note), Tone::caution, style)};
}

}  // namespace

std::size_t start_of_character(std::string_view text, std::size_t offset) {
    std::size_t at = std::min(offset, text.size());
    while (at > 0 && at < text.size() && offset - at < 3 && continues_character(text[at])) --at;
    return at;
}

Strings excerpt_lines(const Excerpt& excerpt, std::size_t most_lines, const Style& style) {
    const std::vector<Line> lines = lines_of(excerpt);
    if (lines.empty()) return {paint(excerpt.cut_before || excerpt.cut_after ? "…" : "(empty)", Tone::faint, style)};

    const auto marked = std::ranges::find_if(lines, [](const Line& line) { return line.mark.has_value(); });
    const std::size_t focus = marked == lines.end() ? 0 : marked - lines.begin();
    const std::size_t lead = std::min({focus, lines_before_mark, most_lines / 2});
    const std::size_t end = std::min(lines.size(), focus - lead + most_lines);
    const std::size_t first = end - std::min(end, most_lines);
    const std::size_t digits = std::max<std::size_t>(2, std::to_string(excerpt.first_line + end - 1).size());
    const auto gutter = [&](const std::string& number) {
        return paint(fmt::format("{:>{}} │", number, digits), Tone::faint, style);
    };

    Strings shown;
    for (std::size_t i = first; i < end; ++i) {
        std::string number = std::to_string(excerpt.first_line + i);
        for (const std::string& part : draw(lines[i], room_after(digits + 3, style), style)) {
            shown.push_back(gutter(number) + (part.empty() ? "" : " " + part));
            number.clear();
        }
    }
    if (end < lines.size() || (excerpt.cut_after && !lines.back().cut_after))
        shown.push_back(gutter("") + paint(" …", Tone::faint, style));
    return shown;
}

}  // namespace gavel
