#pragma once

#include "spec/spec.hpp"

#include "cli/command.hpp"

namespace gavel {

Option spec_option_declaration();

/// Parses --spec, whose value is the text or @FILE.
Spec spec_option(const Arguments& arguments);

}  // namespace gavel
