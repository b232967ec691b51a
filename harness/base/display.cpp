

#include "base/display.hpp"

#include <utf8proc.h>
#include <memory>

namespace gavel {
namespace {

/// An invalid byte is a character of its own.
struct Character {
    std::string_view bytes;
    utf8proc_int32_t code = 0;
    bool valid = false;
};

Character take_character(std::string_view& text) {
    Character character;
    const auto size =
        ::utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), text.size(), &character.code);
    character.valid = size > 0;
    character.bytes = text.substr(0, character.valid ? size : 1);
    text.remove_prefix(character.bytes.size());
    return character;
}

bool is_control(utf8proc_int32_t code) {
    return ::utf8proc_category(code) == UTF8PROC_CATEGORY_CC && code != '\n' && code != '\t';
}

/// A tab counts as one column, as does the mark that an invalid byte becomes.
std::size_t width_of(utf8proc_int32_t code) {
    return code < ' ' ? 1 : ::utf8proc_charwidth(code);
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

std::string folded_name(std::string_view text) {
    const std::string valid = valid_utf8(text);
    constexpr int options =
        UTF8PROC_COMPAT | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK | UTF8PROC_IGNORE;
    utf8proc_uint8_t* bytes = nullptr;
    const utf8proc_ssize_t size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(valid.data()),
                                               std::ssize(valid), &bytes, static_cast<utf8proc_option_t>(options));
    const std::unique_ptr<void, decltype(&std::free)> owner(bytes, std::free);
    return size < 0 ? valid : std::string(bytes, bytes + size);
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
