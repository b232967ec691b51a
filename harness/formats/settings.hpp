#pragma once

#include "base/value.hpp"
#include "model/problem.hpp"

namespace gavel {

/// Reads the keys of problem.yaml that a plain folder of tests may have too, and refuses any more but `other_keys`.
/// A program's path is taken from `programs`.
void read_common_settings(const Value& settings, const Strings& other_keys, const fs::path& programs,
                          ProblemDefinition& problem);

/// The text of a spec, which is checked here so that a mistake has its place.
std::string read_spec(const Value& value);

/// One number, or a list of the two ends.
std::pair<double, double> read_score_range(const Value& score);

Result<Protocol> parse_protocol(std::string_view name);
/// A file that stands in for a standard stream.
Result<std::string> parse_stream_file(std::string_view name);

/// Throws at the value's place unless it names a file or folder below `folder`.
ProgramSource named_program(const Value& name, const fs::path& folder);

}  // namespace gavel
