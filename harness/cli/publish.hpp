#pragma once

#include "cli/command.hpp"

namespace gavel {

/// An option for each report format that the command offers.
Options report_options(const std::string& command);

/// The report options alone, from a line that could not be parsed.
Arguments salvage_report_options(const Strings& words);

/// Throws if a report could not be written, so that no run is wasted, and takes its option out.
void check_report_paths(Arguments& arguments);

/// Prints the report, and writes the files that the arguments ask for.
void publish(Report& report, const Arguments& arguments);

/// Where the arguments ask for reports.
Strings report_paths(const Arguments& arguments);

/// Whether a report goes to standard output, which then holds nothing else.
bool standard_output_is_taken(const Arguments& arguments);

}  // namespace gavel
