#pragma once

#include <string>

#include "report/report.hpp"
#include "report/style.hpp"

namespace gavel {

/// The parts of the terminal report that belong to one command each.
std::string render_machine(const MachineCheck& machine, const std::string& isolation, const Style& style);
/// Only a run that was `completed` vouches for the solutions that did not fail.
std::string render_stress(const StressResult& stress, bool completed, const Style& style);
std::string render_bench(const BenchResult& bench, const Style& style);
std::string render_history(const HistoryResult& history, const Style& style);
std::string render_growth(const std::vector<Growth>& growths, const Style& style);
/// Nothing unless the problem is scored.
std::string render_scores(const ProblemResult& problem, const Style& style);
/// Nothing unless some solution is wrong on purpose.
std::string render_catches(const ProblemResult& problem, const Style& style);
std::string render_time_margin(const TimeMargin& margin, const Style& style);
std::string render_validation(const std::vector<InputCheck>& checks, const Style& style);
/// The last line of `judge` and `test`, which claims only what was checked.
std::string render_summary(const Report& report, const Style& style);

}  // namespace gavel
