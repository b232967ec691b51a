#pragma once

#include <string>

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

}  // namespace gavel
