#pragma once

#include <cstddef>
#include <string_view>

namespace gavel {

constexpr bool is_white_space(char byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

constexpr char ascii_lower(char byte) {
    return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte | 0x20) : byte;
}

/// The loops that touch every byte of a comparison.
struct Scanner {
    /// How many of the first `size` bytes agree before the first pair that does not.
    using CommonPrefix = std::size_t (*)(const char* left, const char* right, std::size_t size);

    CommonPrefix common_prefix;
    CommonPrefix common_prefix_ignoring_case;
    /// The bytes before the first white space.
    std::size_t (*token_size)(std::string_view text);
    std::size_t (*count_newlines)(std::string_view text);
};

const Scanner& portable_scanner();

/// Uses AVX2 if this processor has it.
const Scanner& fastest_scanner();

}  // namespace gavel
