#pragma once

#include "app/session.hpp"

namespace gavel {

/// Adds an input to a problem's tests: in each group that it is legal for, if the problem has groups. Says where, among
/// the session's remarks.
void keep_as_test(const ProblemDefinition& problem, const std::string& solution, const std::string& input,
                  const std::optional<Blob>& answer, Session& session);

}  // namespace gavel
