#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/reader.hpp"

namespace gavel {

enum class LineEnds { lf, crlf, raw };

struct Decoding {
    /// `raw` leaves line ends alone. A CR with no LF after it ends a line only in a text that has no LF.
    LineEnds line_ends = LineEnds::lf;
    /// Ends the last line of a text that is not empty.
    bool add_final_newline = true;
};

/// Reads `source` as UTF-8 without a byte-order mark. UTF-16 and UTF-32 are known by their marks; any other bytes
/// pass through. `source` must outlive the result.
std::unique_ptr<Reader> decoding_reader(Reader& source, Decoding decoding = {});

std::string decode_text(std::string_view bytes, Decoding decoding = {});

/// Replaces each byte that is not part of valid UTF-8 with U+FFFD.
std::string valid_utf8(std::string_view bytes);

/// Valid UTF-8 that cannot move a cursor: control characters but LF and tab, and invalid bytes, become `\xNN`.
std::string printable(std::string_view bytes);

/// The terminal columns that printable text takes. East Asian wide characters take two.
std::size_t display_width(std::string_view text);

/// Cuts printable text to at most `width` columns, between characters, ending it with "…" if it was cut.
std::string cut_to_width(std::string_view text, std::size_t width);

}  // namespace gavel
