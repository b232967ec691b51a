#pragma once

#include "base/blob.hpp"

namespace gavel {

enum class LineEnds { lf, crlf, raw };

struct Decoding {
    /// LF, CR LF and a CR alone each end a line. `raw` leaves them as they are.
    LineEnds line_ends = LineEnds::lf;
    /// Ends the last line of a text that is not empty.
    bool add_final_newline = true;
};

/// Reads `source` as UTF-8 without a byte-order mark. UTF-16 and UTF-32 are known by their marks; any other bytes
/// pass through. `source` must outlive the result.
std::unique_ptr<Reader> decoding_reader(Reader& source, Decoding decoding = {});

std::string decode_text(std::string_view bytes, Decoding decoding = {});

/// A blob's bytes as they are, or decoded.
class TextSource final : public Reader {
public:
    TextSource(const Blob& blob, LineEnds line_ends);
    TextSource(const Blob& blob, Decoding decoding);

    std::size_t read(char* buffer, std::size_t capacity) override {
        return (decoded_ ? decoded_ : bytes_)->read(buffer, capacity);
    }

private:
    Blob blob_;
    std::unique_ptr<Reader> bytes_;
    std::unique_ptr<Reader> decoded_;
};

/// Converts from an encoding that iconv knows. What is not valid in it becomes U+FFFD.
std::string to_utf8(std::string_view bytes, const std::string& encoding);

}  // namespace gavel
