#pragma once

#include <string>

#include "report/report.hpp"
#include "report/style.hpp"

namespace gavel {

/// The parts of the terminal report that belong to one command each.
std::string render_machine(const MachineCheck& machine, const std::string& isolation, const Style& style);

}  // namespace gavel
