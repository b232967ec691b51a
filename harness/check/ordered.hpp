#pragma once

#include "check/cursor.hpp"
#include "model/comparison.hpp"

namespace gavel {

/// Every kind of comparison but `unordered`.
CheckResult compare_ordered(const Comparator& comparator, Cursor& output, Cursor& answer);

}  // namespace gavel
