#pragma once

#include "base/reader.hpp"
#include "check/cursor.hpp"
#include "model/comparison.hpp"

namespace gavel {

/// Reads each stream once. A rejection's message gives the line, the expected token and the token found.
CheckResult compare(const Comparator& comparator, Reader& output, Reader& answer);

/// Every kind of comparison but `unordered`.
CheckResult compare_ordered(const Comparator& comparator, Cursor& output, Cursor& answer);

}  // namespace gavel
