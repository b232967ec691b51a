#pragma once

#include <functional>

#include "cli/command.hpp"
#include "cli/watched_files.hpp"

namespace gavel {

/// One run. It adds what it reads to the watched files, and runs the named tests first.
using WatchedRun = std::function<void(const Invocation&, WatchedFiles&, const Strings& first, Report&)>;

/// Runs and publishes again after every change, cancelling a run that is out of date. Ends only by throwing Cancelled.
[[noreturn]] void watch(const Invocation& invocation, const std::string& command, const WatchedRun& run);

}  // namespace gavel
