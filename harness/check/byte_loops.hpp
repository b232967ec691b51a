#pragma once

#include <cstddef>
#include <string_view>

#include "base/text.hpp"

namespace gavel {

/// The loops that touch every byte of a comparison.
struct ByteLoops {
    /// How many of the first `size` bytes agree before the first pair that does not.
    using CommonPrefix = std::size_t (*)(const char* left, const char* right, std::size_t size);

    CommonPrefix common_prefix;
    CommonPrefix common_prefix_ignoring_case;
    /// The bytes before the first white space.
    std::size_t (*token_size)(std::string_view text);
    std::size_t (*count_newlines)(std::string_view text);
};

const ByteLoops& portable_loops();

/// Uses AVX2 if this processor has it.
const ByteLoops& fastest_loops();

}  // namespace gavel
