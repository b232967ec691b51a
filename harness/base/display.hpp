#pragma once

#include <string>
#include <string_view>

namespace gavel {

/// Replaces each byte that is not part of valid UTF-8 with U+FFFD.
std::string valid_utf8(std::string_view bytes);

/// Valid UTF-8 that cannot move a cursor: control characters but LF and tab, and invalid bytes, become `\xNN`.
std::string printable(std::string_view bytes);

/// For matching names: in lower case, without accents, and with one form of each character.
std::string folded_name(std::string_view text);

/// The terminal columns that printable text takes. East Asian wide characters take two.
std::size_t display_width(std::string_view text);

/// Cuts printable text to at most `width` columns, between characters, ending it with "…" if it was cut.
std::string cut_to_width(std::string_view text, std::size_t width);

}  // namespace gavel
