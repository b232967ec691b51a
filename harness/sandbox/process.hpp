#pragma once

#include "base/text.hpp"

namespace gavel {

/// A trusted program, outside any sandbox.
class Process {
public:
    /// A stream is a descriptor above 2, or -1 for /dev/null. Without an environment, the process gets gavel's.
    Process(const Strings& command, int input, int output, int errors, const std::optional<Strings>& environment = {});
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    /// Waits, unless the process was detached.
    ~Process();

    /// Returns whether it exited with status 0.
    bool wait();
    void detach() { pid_ = -1; }

private:
    int pid_ = -1;
};

struct ToolResult {
    bool succeeded = false;
    std::string output;
    std::string errors;
};

/// Runs a trusted program, such as git, to its end.
ToolResult run_tool(const Strings& command, const std::optional<Strings>& environment = {});

/// The first executable of that name on PATH, or the name itself if it holds a slash. Compiler caches are passed over.
std::optional<std::string> find_on_path(const std::string& name);

}  // namespace gavel
