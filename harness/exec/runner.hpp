#pragma once

#include <memory>

#include "sandbox/sandbox.hpp"
#include "toolchain/language.hpp"

namespace gavel {

class Runner;

/// A program about to run in its sandbox.
struct Launch {
    Sandbox& sandbox;
    Runner& runner;
    const Language& language;
    RunRequest request;
    /// How many arguments at the end of the request are the program's own.
    std::size_t own_arguments = 0;
    bool may_start_processes = false;
};

struct FinishedRun {
    RunResult result;
    Fd output;
};

/// Runs a program on one input. Each sandbox has its own.
class Runner {
public:
    virtual ~Runner() = default;
    virtual FinishedRun run(const Launch& launch, Reader& input) = 0;
};

/// One that starts a new process for each run, or else one that talks to the program as a fork server.
std::unique_ptr<Runner> make_runner(bool for_fork_server);

}  // namespace gavel
