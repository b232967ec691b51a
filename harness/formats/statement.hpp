#pragma once

#include "model/problem.hpp"

namespace gavel {

/// The statement of a package, or a file named "statement" or "problem" beside one of the sources, or in or beside
/// the folder of the tests.
std::optional<fs::path> find_statement(const ProblemDefinition& problem, const std::vector<fs::path>& sources);

/// Its text. Library Checker's gets its constants and headings filled in, and only its English kept.
std::string read_statement_file(const fs::path& file, std::size_t limit);

}  // namespace gavel
