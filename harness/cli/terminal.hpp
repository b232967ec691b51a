#pragma once

#include "base/cancellation.hpp"
#include "report/paint.hpp"

namespace gavel {

/// Colour only on a terminal, and never with NO_COLOR or TERM=dumb.
Style style_of(int fd);

/// Ignores a reader that has gone, as when piped to `head`. Throws any other failure.
void print(int fd, std::string_view text);

/// A bar on standard error if that is a terminal, and else only notices. Destroying it erases the bar.
std::unique_ptr<Progress> make_terminal_progress();

/// Makes SIGINT, SIGTERM and SIGHUP request the cancellation, which must live until the process ends. A second signal,
/// or work that does not stop in a few seconds, ends the process at once; the helpers then end their runs themselves.
void cancel_on_signals(Cancellation& cancellation);

/// The work has stopped, so writing its reports may take as long as it needs.
void stop_waiting_for_work();

/// From now on SIGTERM only requests this, and the process may take its time.
const Cancellation& drain_on_sigterm();

}  // namespace gavel
