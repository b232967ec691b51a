#pragma once

#include "check/cursor.hpp"
#include "model/comparison.hpp"

namespace gavel {

/// Keeps a small record for each distinct line of the answer, and nothing for the output. Tolerances do not apply.
CheckResult compare_unordered(const Comparator& comparator, Cursor& output, Cursor& answer);

}  // namespace gavel
