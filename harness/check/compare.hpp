#pragma once

#include "check/cursor.hpp"
#include "model/comparison.hpp"

namespace gavel {

/// Reads each stream once. A rejection's message gives the line, the expected token and the token found.
CheckResult compare(const Comparator& comparator, Reader& output, Reader& answer);

/// Passes over the prompts and labels in an output. What it passes over never counts as the answer.
CheckResult compare_past_prompts(const std::string& output, const std::string& answer);

/// The order of an object's keys does not matter, and 2 is 2.0. Integers are exact, however long.
CheckResult compare_json(const Comparator& comparator, const std::string& output, const std::string& answer);

/// The comparisons of tokens or bytes in their order.
CheckResult compare_ordered(const Comparator& comparator, Cursor& output, Cursor& answer);

/// Keeps a small record for each distinct line of the answer, and nothing for the output. Tolerances do not apply.
CheckResult compare_unordered(const Comparator& comparator, Cursor& output, Cursor& answer);

/// Names the likely cause of a rejected output in one sentence, or returns nothing.
std::string wrong_answer_hint(const Comparator& comparator, std::string_view output, std::string_view answer);

}  // namespace gavel
