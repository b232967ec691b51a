#pragma once

#include <string>
#include <string_view>

#include "model/comparison.hpp"

namespace gavel {

/// Names the likely cause of a rejected output in one sentence, or returns nothing.
std::string wrong_answer_hint(const Comparator& comparator, std::string_view output, std::string_view answer);

}  // namespace gavel
