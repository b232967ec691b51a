#pragma once

#include "cli/command.hpp"
#include "spec/spec.hpp"

namespace gavel {

Option spec_option_declaration();

/// Parses --spec, whose value is the text or @FILE.
Spec spec_option(const Arguments& arguments);

}  // namespace gavel
