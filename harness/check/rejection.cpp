#include "check/rejection.hpp"

#include <fmt/core.h>

#include "base/display.hpp"

namespace gavel {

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
