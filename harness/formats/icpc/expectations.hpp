#pragma once

#include <optional>
#include <string>

#include "formats/icpc/package.hpp"

namespace gavel::icpc {

/// Whether an entry of submissions.yaml does more than describe its submissions.
bool states_rules(const Value::Member& entry);

/// Sets the promise and the timing role of a folder of submissions/. False if the format has no such folder.
bool expect_legacy(const std::string& folder, Submission& solution);

/// Likewise for partially_accepted, where groups are scored as the later versions say.
void expect_partial_score(Submission& solution);

/// Likewise from DOMjudge's @EXPECTED_RESULTS@ in the source. False if there is none.
bool expect_tagged_results(const std::string& folder, Submission& solution);

/// Sets them from the folder's defaults and the matching entries of submissions.yaml, given with their globs.
void expect_modern(const std::string& folder, const std::vector<Value::Member>& entries, Package& package,
                   Submission& solution);

}  // namespace gavel::icpc
