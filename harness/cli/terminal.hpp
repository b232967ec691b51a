#pragma once

#include <memory>
#include <string_view>

#include "base/progress.hpp"
#include "report/paint.hpp"

namespace gavel {

/// Colour only on a terminal, and never with NO_COLOR or TERM=dumb.
Style style_of(int fd);

/// Ignores a reader that has gone, as when piped to `head`. Throws any other failure.
void print(int fd, std::string_view text);

/// A progress bar on standard error if that is a terminal; otherwise only notices are printed. Destroying it erases
/// the bar.
std::unique_ptr<Progress> make_terminal_progress();

}  // namespace gavel
