#include "check/excerpt.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/display.hpp"

namespace gavel {
namespace {

constexpr std::size_t bytes_before = 300, bytes_after = 700, lines_before = 2;

}  // namespace

Excerpt take_excerpt(Reader& text, std::optional<std::uint64_t> offset) {
    Excerpt excerpt;
    const auto drop = [&](std::string_view skipped) {
        excerpt.first_line += std::ranges::count(skipped, '\n');
        excerpt.cut_before |= !skipped.empty();
    };
    const std::size_t before = std::min<std::uint64_t>(offset.value_or(0), bytes_before);
    char buffer[1 << 16];
    for (std::uint64_t left = offset.value_or(0) - before; left > 0;) {
        const std::size_t count = text.read(buffer, std::min<std::uint64_t>(left, sizeof buffer));
        drop({buffer, count});
        left = count ? left - count : 0;
    }
    excerpt.text = read_all(text, before + bytes_after + 1);
    excerpt.cut_after = excerpt.text.size() > before + bytes_after;
    if (excerpt.cut_after) excerpt.text.pop_back();
    if (!offset) return excerpt;

    const std::size_t mark = std::min(before, excerpt.text.size());
    std::size_t start = 0;
    for (std::size_t at = mark, lines = 0; at > 0 && lines <= lines_before; --at) {
        if (excerpt.text[at - 1] != '\n') continue;
        if (++lines > lines_before || excerpt.cut_before) start = at;
    }
    drop(std::string_view(excerpt.text).substr(0, start));
    excerpt.text.erase(0, start);
    excerpt.mark = mark - start;
    return excerpt;
}

std::optional<Excerpt> whole_excerpt(Reader& text, std::optional<std::uint64_t> offset) {
    constexpr std::size_t most_bytes = 32 << 10;
    std::string bytes = read_all(text, most_bytes + 1);
    return bytes.size() <= most_bytes ? std::optional(Excerpt{std::move(bytes), 1, offset}) : std::nullopt;
}

std::string quoted_excerpt(std::string_view bytes, bool continues) {
    if (bytes.size() > excerpt_size) {
        std::size_t size = excerpt_size;
        // Cut between UTF-8 characters.
        while (size > excerpt_size - 3 && (bytes[size] & 0xc0) == 0x80) --size;
        bytes = bytes.substr(0, size);
        continues = true;
    }
    return '"' + cut_to_width(printable(bytes) + (continues ? "…" : ""), excerpt_size + 1) + '"';
}

CheckResult mismatch(std::uint64_t line, std::string_view expected, std::string_view found, Difference difference) {
    return {CheckResult::Decision::wrong, fmt::format("line {}: expected {}, found {}", line, expected, found),
            difference};
}

}  // namespace gavel
