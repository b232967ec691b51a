#pragma once

#include "model/job.hpp"

namespace gavel {

enum class Verdict { AC, WA, PE, TLE, MLE, OLE, RE, CE, JE, UNCHECKED, SKIPPED };

std::string verdict_name(Verdict verdict);

/// Anything but AC, UNCHECKED and SKIPPED.
bool is_failure(Verdict verdict);

Verdict verdict_of(const Outcome& outcome, const Limits& limits);

/// Whether the program ended within its limits and with status 0, so that its output is worth checking.
bool ran_to_its_end(const Outcome& outcome, const Limits& limits);

/// One line on why the outcome has its verdict. Empty for a plain AC.
std::string explain(const Outcome& outcome, const Limits& limits);

/// The index of the line in a compiler's output that states its first error.
std::size_t first_error_line(const Strings& lines);

/// "exited with status 3", or "was killed by SIGSEGV (…)" with the usual cause.
std::string describe_end(const ProcessFacts& facts);

}  // namespace gavel
