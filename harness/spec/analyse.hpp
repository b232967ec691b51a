#pragma once

#include "spec/scanner.hpp"
#include "spec/syntax.hpp"

namespace gavel {

/// Fills in what follows from a parsed spec: `is_size`, `is_used`, `reach` and `most_distinct`. Refuses, through the
/// scanner, a spec that is seen to have no input within the limits.
void analyse_spec(Spec& spec, const SpecScanner& scanner);

}  // namespace gavel
