#pragma once

#include <functional>

#include "spec/syntax.hpp"

namespace gavel {

/// Fewer tokens, or as many and smaller magnitudes. A strict order with no endless descent.
bool is_smaller_input(std::string_view a, std::string_view b);

/// Tries candidates, several at once if it likes, and returns the index of the first that still fails in the same
/// way. It throws ShrinkStop when its budget is spent.
using ShrinkOracle = std::function<std::optional<std::size_t>(const Strings& candidates)>;

/// Ends shrinking, with the best input so far.
struct ShrinkStop {};

/// Returns the smallest failing input that it finds. Every candidate is legal, new, and smaller than the best so far.
/// The candidates depend only on the oracle's answers.
std::string shrink_input(const Spec& spec, std::string input, const ShrinkOracle& oracle);

/// The same with no spec: it works on lines and tokens, and the oracle must also refuse what is not legal.
std::string shrink_text(std::string input, const ShrinkOracle& oracle);

}  // namespace gavel
