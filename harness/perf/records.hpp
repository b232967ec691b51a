#pragma once

#include <filesystem>

#include "judge/judgement.hpp"
#include "perf/result.hpp"

namespace gavel {

/// The path under which a history that belongs to `root` knows a solution.
std::string history_path_of(const std::filesystem::path& solution, const std::filesystem::path& root);

HistoryRecord make_record(const std::string& name, const BuiltProgram& solution, const Language& language,
                          const Measurement& measurement, const std::filesystem::path& root);

ProgramPtr restore_program(const Snapshot& snapshot);

}  // namespace gavel
