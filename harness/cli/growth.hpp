#pragma once

#include "cli/command.hpp"

namespace gavel {

Options growth_options();

/// `gavel bench --growth`.
void run_growth(const Invocation& invocation, Report& report);

}  // namespace gavel
