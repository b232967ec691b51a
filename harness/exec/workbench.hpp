#pragma once

#include <list>

#include "exec/builder.hpp"
#include "exec/fork_server.hpp"
#include "model/job.hpp"
#include "sandbox/sandbox.hpp"

namespace gavel {

/// A program about to run in its sandbox, whose scratch folder is empty.
struct Launch {
    Sandbox& sandbox;
    const Language& language;
    RunRequest request;
    /// Lasts as long as the sandbox.
    std::optional<ForkServer>& server;
};

/// One worker's sandboxes. Each program has its own, so that none can see another, and the last few stay alive.
class Workbench {
public:
    Workbench(Builder& builder, const Isolation& isolation, const Cancellation& cancellation)
        : builder_(builder), isolation_(isolation), cancellation_(cancellation) {}

    const Build& build(const Program& program);
    /// Throws if the program does not compile. The request has no descriptors yet.
    Launch prepare(const Program& program, const Limits& limits, Policy policy);
    Launch prepare_tool(const Program& program);

    /// Ends every run and sandbox, for when their state is not known.
    void reset();
    /// Lets the sandboxes end side by side. Only `reset` may follow.
    void retire();

    Cache& cache() { return builder_.cache(); }
    const Cancellation& cancellation() const { return cancellation_; }

private:
    struct Slot {
        Slot(const Isolation& isolation, const Policy& policy, const Cancellation& cancellation)
            : sandbox(isolation, policy, cancellation) {}

        Sandbox sandbox;
        std::optional<ForkServer> server;
    };

    Slot& slot_for(const Policy& policy);

    Builder& builder_;
    const Isolation& isolation_;
    const Cancellation& cancellation_;
    /// The most recently used comes first.
    std::list<Slot> sandboxes_;
};

Policy tool_policy();

/// Whether a failed run's standard error holds one of the marks.
bool says_any(const RunResult& result, const Strings& marks);

}  // namespace gavel
