#pragma once

#include "base/error.hpp"
#include "spec/expression.hpp"

namespace gavel {

/// One input that the spec must accept.
struct SampleInput {
    Location origin;
    /// Decoded, with LF.
    std::string text;
};

/// A sample, cut into lines and tokens. It points into the sample's text.
struct SampleLines {
    struct Line {
        std::string_view text;
        std::vector<std::string_view> tokens{};
        /// It has white space other than single spaces between tokens.
        bool is_loose = false;
    };

    const SampleInput* input;
    /// Without the blank ones at the end.
    std::vector<Line> lines{};
    /// How many of those there are.
    std::size_t blank_lines = 0;
    /// These are only its first lines, and anything may follow them.
    bool is_cut = false;
};

/// Throws if a line has a byte that no spec can read.
SampleLines split_sample(const SampleInput& input);

/// Nothing unless it is written as a spec's integer is.
OptionalInt plain_integer_of(std::string_view token);

}  // namespace gavel
