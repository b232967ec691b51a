#pragma once

#include <string_view>

#include "base/error.hpp"
#include "base/reader.hpp"
#include "model/comparison.hpp"

namespace gavel {

/// Whether `name` is meant as a comparator ("tokens", "float:…") and not as a checker's path.
bool names_comparator(std::string_view name);

Result<Comparator> parse_comparator(std::string_view name);

/// Reads each stream once. A rejection's message gives the line, the expected token and the token found.
CheckResult compare(const Comparator& comparator, Reader& output, Reader& answer);

}  // namespace gavel
