#pragma once

#include "base/value.hpp"
#include "report/report.hpp"

// What the page's scripts read. It is no stable format: it ships with those scripts.
namespace gavel {

/// JSON that can stand inside a script element.
std::string embedded_json(const Value& value);
/// The start of a text of any length and content, with the bytes that cannot be seen spelled out.
std::string page_text(std::string_view bytes);
Value page_excerpt(const Excerpt& excerpt);
Value page_evidence(const Evidence& evidence);

Value page_problems(const std::vector<ProblemResult>& problems);
Value page_stress(const StressResult& stress);
Value page_audit(const AuditResult& audit);
Value page_marks(const ClassMarks& marks, const ProblemResult& problem);
Value page_bench(const BenchResult& bench);
Value page_history(const HistoryResult& history);

}  // namespace gavel
