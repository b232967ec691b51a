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

}  // namespace gavel
