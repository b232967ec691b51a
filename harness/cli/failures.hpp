#pragma once

#include <functional>

#include "report/report.hpp"

namespace gavel {

constexpr int interrupted_status = 130;

/// Runs `work`, and turns whatever it throws into the report's diagnostics. Any error among those makes its exit
/// status 2.
void record_failures(Report& report, const std::function<void()>& work);

/// Sets that exit status alone.
void settle_status(Report& report);

}  // namespace gavel
