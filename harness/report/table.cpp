#include "report/table.hpp"

#include <algorithm>

#include "base/display.hpp"

namespace gavel {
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
