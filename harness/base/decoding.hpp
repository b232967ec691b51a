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

}  // namespace gavel
