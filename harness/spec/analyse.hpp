#pragma once

#include "spec/scanner.hpp"
#include "spec/syntax.hpp"

namespace gavel {

/// Fills in what follows from a parsed spec: the roles of its names, their feasible ranges, and what ends its repeats.
/// Refuses, through the scanner, a spec that is seen to have no input within the limits.
void analyse_spec(Spec& spec, const SpecScanner& scanner);

}  // namespace gavel
