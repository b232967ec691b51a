#pragma once

#include <cstddef>

#include "model/comparison.hpp"

namespace gavel {

struct MatchingRun {
    std::size_t output_size = 0;
    std::size_t answer_size = 0;
};

/// The fast path of an ordered comparison: how much of two buffers is sure to match, whatever follows them.
/// Neither buffer may start inside a token, and the run does not end inside one.
MatchingRun matching_run(const Comparator& comparator, std::string_view output, std::string_view answer);

}  // namespace gavel
