#pragma once

#include <optional>
#include <string>

#include "exec/executor.hpp"
#include "toolchain/language.hpp"

namespace gavel {

/// What a sanitizer's report says went wrong and where, such as "index 9067 out of bounds at bfs.cpp:41".
std::optional<std::string> sanitizer_finding(const std::string& errors, const Program& program);

/// The job with its program rebuilt with sanitizers. Nothing if the language has none, or the program has them.
std::optional<Job> sanitized_job(Job job, const Language& language);

}  // namespace gavel
