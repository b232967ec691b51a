#pragma once

#include <string>
#include <vector>

#include "report/paint.hpp"

namespace gavel {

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
