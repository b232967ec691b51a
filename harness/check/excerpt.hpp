#pragma once

#include "model/comparison.hpp"
#include "model/job.hpp"

namespace gavel {

/// A few lines around an offset, which is marked, or else the first few lines.
Excerpt take_excerpt(Reader& text, std::optional<std::uint64_t> offset = {});

/// All of a text that a person could read through. For a longer one, nothing.
std::optional<Excerpt> whole_excerpt(Reader& text, std::optional<std::uint64_t> offset = {});

/// The most bytes of a token that a message shows.
constexpr std::size_t excerpt_size = 48;

constexpr std::string_view end_of_output = "the end of the output";
constexpr std::string_view end_of_line = "the end of the line";

/// Quotes the start of `bytes` in printable form. `continues` says that they are only the start of something.
std::string quoted_excerpt(std::string_view bytes, bool continues = false);

/// `line` is a line of the output, or of the answer when the output has ended too soon.
CheckResult mismatch(std::uint64_t line, std::string_view expected, std::string_view found, Difference difference);

}  // namespace gavel
