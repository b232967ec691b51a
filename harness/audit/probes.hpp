// Malformed outputs for a problem's checker, and malformed inputs for its validators.
#pragma once

#include "audit/audit.hpp"

namespace gavel {

/// The smallest tests, and a few of other sizes.
std::vector<const Test*> tests_to_probe(const PreparedProblem& problem);

/// `solution` is an accepted one, whose outputs are spoilt.
void probe_checkers(const ProblemDefinition& definition, const PreparedProblem& problem, const BuiltProgram& solution,
                    const Context& context, const FindingSink& report);

/// An inferred spec only spares inputs that may be legal. It never makes one illegal.
void probe_validators(const PreparedProblem& problem, const std::optional<InferredSpec>& inferred, std::uint64_t seed,
                      const Context& context, const FindingSink& report);

}  // namespace gavel
