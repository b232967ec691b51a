#pragma once

#include <cstddef>
#include <cstdint>

namespace gavel {

constexpr std::size_t max_spec_bytes = 65536;
/// Of brackets, calls and leading minuses in an expression, and of repeats.
constexpr int max_spec_nesting = 32;
constexpr int max_expression_operators = 200;
constexpr std::size_t max_choice_bytes = 24;
constexpr int max_real_decimals = 15;
/// Each number, choice, letter of a word, empty item and round of a repeat is one value.
constexpr std::int64_t max_input_values = 20'000'000;
/// No input of `max_input_values` takes more, unless it is padded with spaces.
constexpr std::size_t max_input_bytes = std::size_t{512} << 20;

}  // namespace gavel
