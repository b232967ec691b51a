#include "report/evidence.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/display.hpp"
#include "model/verdict.hpp"
#include "report/excerpt.hpp"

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

std::string render_evidence(const Evidence& evidence, Shown shown, const Style& style) {
    const Style inner{style.colour, room_after(field_indent, style)};
    const auto field = [&](std::string_view label, const Excerpt& excerpt, std::size_t most) {
        return render_field(label, excerpt_lines(excerpt, most, inner), style);
    };
    std::string text;
    if (shown == Shown::everything) text += field("input", evidence.input, most_excerpt_lines);
    if (shown == Shown::output_alone) {
        text += field("output", evidence.output, most_unchecked_lines);
    } else if (!evidence.interactive) {
        if (evidence.answer) text += field("expected", *evidence.answer, most_excerpt_lines);

        text += field(evidence.answer ? "found" : "output", evidence.output, most_excerpt_lines);
    }
    text += render_field("stderr", last_lines(evidence.errors, most_error_lines, inner), style);
    Strings dialogue = last_lines(evidence.dialogue, most_dialogue_lines, inner);
    if (!dialogue.empty())
        dialogue.insert(dialogue.begin(), paint("(from a second run: > solution, < interactor)", Tone::faint, style));
    text += render_field("dialogue", dialogue, style);
    return text + render_field("hint", wrap(evidence.hint, inner.width), style);
}

}  // namespace gavel
