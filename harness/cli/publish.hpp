#pragma once

#include <functional>

#include "cli/command.hpp"

namespace gavel {

/// An option for each of these report formats, such as "json".
Options report_options(const Strings& formats);

/// The report options alone, from a line that could not be parsed.
Arguments salvage_report_options(const Strings& words);

/// Runs `work`, and turns whatever it throws into the report's diagnostics and exit status.
void record_failures(Report& report, const std::function<void()>& work);

/// Prints the report, and writes the files that the arguments ask for. Settles its exit status.
void publish(Report& report, const Arguments& arguments);

/// Where the arguments ask for reports.
Strings report_paths(const Arguments& arguments);

/// Whether a report goes to standard output, which then holds nothing else.
bool standard_output_is_taken(const Arguments& arguments);

}  // namespace gavel
