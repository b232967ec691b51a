#pragma once

#include <string>

#include "exec/workbench.hpp"

namespace gavel {

/// A checker or interactor with the job's input and answer in its folder, ready to start. `feedback` is what an
/// earlier pass left in the feedback folder.
Launch prepare_referee(const Referee& referee, const Job& job, const std::vector<NamedBlob>& feedback,
                       Workbench& workbench);

/// A referee's decision, and the files in its feedback folder if the job has passes.
struct Ruling {
    CheckResult result;
    std::vector<NamedBlob> feedback{};
};

Ruling read_ruling(const Referee& referee, const Job& job, const Launch& launch, const RunResult& result,
                   const std::string& role, Cache& cache);

/// Judges an output with the job's checkers, or else its comparator. Nothing if there is nothing to check against.
std::optional<Ruling> check_output(const Job& job, int output, const std::vector<NamedBlob>& feedback,
                                   Workbench& workbench);

/// The files below a folder of the scratch folder.
std::vector<NamedBlob> read_scratch_files(const Sandbox& sandbox, const std::string& folder, Cache& cache);

/// A run's standard error, in which the program's files have their names in the build.
std::string errors_of(const RunResult& result, const Launch& launch, const Program& program);

}  // namespace gavel
