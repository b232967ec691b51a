
#include <algorithm>
#include <span>

#include "base/display.hpp"

namespace gavel {
namespace {

/// An invalid byte is a character of its own.
struct Character {
    std::string_view bytes;
    char32_t code = 0;
    bool valid = false;
};

Character first_character(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80) return {text.substr(0, 1), lead, true};
    const Character invalid{text.substr(0, 1)};
    const std::size_t size = 2 + (lead >= 0xe0) + (lead >= 0xf0);
    if (lead < 0xc0 || lead >= 0xf8 || text.size() < size) return invalid;
    char32_t code = lead & (0x7f >> size);
    for (const char byte : text.substr(1, size - 1)) {
        if ((byte & 0xc0) != 0x80) return invalid;
        code = code << 6 | (byte & 0x3f);
    }
    constexpr char32_t least_for_size[] = {0, 0, 0x80, 0x800, 0x10000};
    if (code < least_for_size[size] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) return invalid;
    return {text.substr(0, size), code, true};
}

Character take_character(std::string_view& text) {
    const Character character = first_character(text);
    text.remove_prefix(character.bytes.size());
    return character;
}

bool is_control(char32_t code) {
    return (code < 0x20 && code != '\n' && code != '\t') || (code >= 0x7f && code < 0xa0);
}

struct CodeRange {
    char32_t first;
    char32_t last;
};

// Whole blocks stand in for the Unicode tables, because wcwidth depends on the locale.
constexpr CodeRange zero_width[] = {{0x300, 0x36f},   {0x1ab0, 0x1aff}, {0x1dc0, 0x1dff}, {0x200b, 0x200f},
                                    {0x202a, 0x202e}, {0x2060, 0x206f}, {0x20d0, 0x20ff}, {0x3099, 0x309a},
                                    {0xfe00, 0xfe0f}, {0xfe20, 0xfe2f}, {0xfeff, 0xfeff}};
constexpr CodeRange double_width[] = {{0x1100, 0x115f},   {0x2e80, 0x303e},   {0x3041, 0xa4cf},   {0xa960, 0xa97f},
                                      {0xac00, 0xd7a3},   {0xf900, 0xfaff},   {0xfe10, 0xfe19},   {0xfe30, 0xfe6f},
                                      {0xff01, 0xff60},   {0xffe0, 0xffe6},   {0x1f300, 0x1f64f}, {0x1f680, 0x1f6ff},
                                      {0x1f900, 0x1f9ff}, {0x1fa70, 0x1faff}, {0x20000, 0x3fffd}};

bool contains(std::span<const CodeRange> ranges, char32_t code) {
    return std::any_of(ranges.begin(), ranges.end(),
                       [code](CodeRange range) { return code >= range.first && code <= range.last; });
}

std::size_t width_of(char32_t code) {
    if (code < zero_width[0].first) return 1;
    if (contains(zero_width, code)) return 0;
    return contains(double_width, code) ? 2 : 1;
}

/// The longest start of `text` that takes at most `width` columns.
std::string_view fitting_prefix(std::string_view text, std::size_t width) {
    std::size_t size = 0;
    for (std::string_view rest = text; !rest.empty();) {
        const Character character = take_character(rest);
        const std::size_t columns = width_of(character.code);
        if (columns > width) break;
        width -= columns;
        size += character.bytes.size();
    }
    return text.substr(0, size);
}

}  // namespace

std::string valid_utf8(std::string_view bytes) {
    std::string text;
    text.reserve(bytes.size());
    while (!bytes.empty()) {
        const Character character = take_character(bytes);
        text += character.valid ? character.bytes : "\xef\xbf\xbd";
    }
    return text;
}

std::string printable(std::string_view bytes) {
    constexpr std::string_view hex_digits = "0123456789abcdef";
    std::string text;
    text.reserve(bytes.size());
    while (!bytes.empty()) {
        const Character character = take_character(bytes);
        if (character.valid && !is_control(character.code)) {
            text += character.bytes;
            continue;
        }
        for (const char byte : character.bytes) text += {'\\', 'x', hex_digits[byte >> 4 & 15], hex_digits[byte & 15]};
    }
    return text;
}

std::size_t display_width(std::string_view text) {
    std::size_t width = 0;
    while (!text.empty()) width += width_of(take_character(text).code);
    return width;
}

std::string cut_to_width(std::string_view text, std::size_t width) {
    if (fitting_prefix(text, width).size() == text.size()) return std::string(text);
    if (width == 0) return {};
    return std::string(fitting_prefix(text, width - 1)) + "…";
}

}  // namespace gavel
