#pragma once

#include <string>
#include <string_view>

#include "report/report.hpp"
#include "report/style.hpp"

namespace gavel {

/// Everything but the diagnostics.
std::string render_terminal(const Report& report, const Style& style);
std::string render_diagnostics(const Diagnostics& diagnostics, const Style& style);
std::string render_csv(const Report& report);
std::string render_google_benchmark(const Report& report);
std::string render_html(const Report& report);
std::string render_json(const Report& report);
std::string render_junit(const Report& report);

struct ReportFormat {
    const char* option;
    /// With its article, for the help.
    const char* title;
    /// The commands that offer it. Empty means all.
    std::string_view commands;
    std::string (*render)(const Report&);
};

/// JSON comes last, so that it can tell of a failure to write the others.
constexpr ReportFormat report_formats[] = {
    {"--csv", "a CSV", "judge test bench", render_csv},
    {"--benchmark-json", "a Google Benchmark", "bench", render_google_benchmark},
    {"--junit", "a JUnit XML", "judge test stress bench", render_junit},
    {"--html", "an HTML", "judge test stress bench history", render_html},
    {"--json", "a JSON", "", render_json},
};

}  // namespace gavel
