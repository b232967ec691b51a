#pragma once

#include "model/verdict.hpp"

namespace gavel {

/// What the terminal can show.
struct Style {
    bool colour = false;
    std::size_t width = 100;
};

enum class Tone { plain, strong, faint, good, bad, caution, accent };

/// The text must already be printable.
std::string paint(std::string_view text, Tone tone, const Style& style);
Tone tone_of(Verdict verdict);

/// Printable, with tabs and line ends escaped too, so that its display width is the room it takes.
std::string printable_line(std::string_view bytes);
/// Printable lines with spaces for tabs, and no blank line at the end.
Strings printable_lines(std::string_view bytes);

/// The columns left after `used`, but never too few to read.
std::size_t room_after(std::size_t used, const Style& style);

enum class Align { left, right };

struct Column {
    std::string heading;
    Align align = Align::left;
    /// How far the column may be cut when the table is too wide. Zero means that it is never cut.
    std::size_t least_width = 0;
};

struct Cell {
    /// Raw bytes; the table makes them printable.
    std::string text{};
    Tone tone = Tone::plain;
};

/// One cell for each column.
using Row = std::vector<Cell>;

/// Indented and aligned. A column of empty cells is left out, and the columns on the right are cut first.
std::string render_table(const std::vector<Column>& columns, std::vector<Row> rows, const Style& style);

}  // namespace gavel
