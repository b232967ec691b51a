#include "report/paint.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/display.hpp"

namespace gavel {

std::string paint(std::string_view text, Tone tone, const Style& style) {
    if (!style.colour || tone == Tone::plain || text.empty()) return std::string(text);
    constexpr const char* codes[] = {"0", "1", "2", "1;32", "1;31", "1;33", "36"};
    return fmt::format("\x1b[{}m{}\x1b[0m", codes[static_cast<int>(tone)], text);
}

Tone tone_of(Verdict verdict) {
    if (verdict == Verdict::AC) return Tone::good;
    if (verdict == Verdict::SKIPPED) return Tone::faint;
    return verdict == Verdict::UNCHECKED || verdict == Verdict::JE ? Tone::caution : Tone::bad;
}

std::string printable_line(std::string_view bytes) {
    return replace_all(replace_all(printable(bytes), "\t", "\\t"), "\n", "\\n");
}

Strings printable_lines(std::string_view bytes) {
    while (!bytes.empty() && is_ascii_space(bytes.back())) bytes.remove_suffix(1);
    if (bytes.empty()) return {};
    return split(replace_all(printable(replace_all(bytes, "\r\n", "\n")), "\t", "    "), '\n');
}

std::size_t room_after(std::size_t used, const Style& style) {
    constexpr std::size_t least_room = 16;
    return std::max(style.width, used + least_room) - used;
}

namespace {

constexpr std::size_t gap = 2;
using Widths = std::vector<std::size_t>;

/// Zero for a column that is left out.
Widths fit_widths(const std::vector<Column>& columns, const std::vector<Row>& rows, std::size_t room) {
    Widths widths(columns.size());
    std::size_t total = 0;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        for (const Row& row : rows) widths[i] = std::max(widths[i], display_width(row.at(i).text));
        if (widths[i] == 0) continue;
        widths[i] = std::max(widths[i], display_width(printable_line(columns[i].heading)));
        total += gap + widths[i];
    }
    for (std::size_t i = columns.size(); i-- > 0 && total > room;) {
        const std::size_t least = columns[i].least_width;
        if (least == 0 || widths[i] <= least) continue;
        const std::size_t cut = std::min(total - room, widths[i] - least);
        widths[i] -= cut;
        total -= cut;
    }
    return widths;
}

std::string render_row(const std::vector<Column>& columns, const Widths& widths, const Row& row, const Style& style) {
    std::string line;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (widths[i] == 0) continue;
        const std::string text = cut_to_width(row[i].text, widths[i]);
        const std::size_t padding = widths[i] - display_width(text);
        const std::size_t before = columns[i].align == Align::right ? padding : 0;
        line.append(gap + before, ' ').append(paint(text, row[i].tone, style)).append(padding - before, ' ');
    }
    line.erase(line.find_last_not_of(' ') + 1);
    return line + '\n';
}

}  // namespace

std::string render_table(const std::vector<Column>& columns, std::vector<Row> rows, const Style& style) {
    if (rows.empty()) return {};
    for (Row& row : rows)
        for (Cell& cell : row) cell.text = printable_line(cell.text);
    const Widths widths = fit_widths(columns, rows, style.width);
    Row headings;
    for (const Column& column : columns) headings.push_back({printable_line(column.heading), Tone::faint});
    std::string text = render_row(columns, widths, headings, style);
    for (const Row& row : rows) text += render_row(columns, widths, row, style);
    return text;
}

}  // namespace gavel
