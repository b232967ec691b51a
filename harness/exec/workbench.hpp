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

    BuildPtr build(const Program& program);
    /// Throws if the program does not compile. The request has no descriptors yet.
    /// Runs with different `server_key`s get different sandboxes, since each may hold a fork server of its own.
    Launch prepare(const Program& program, const Limits& limits, Policy policy, const std::string& server_key = {});

    /// The next two look at what was used since this call.
    void begin_job();
    /// Whether any build has been deleted or changed under its run. If so, it is made anew when next needed.
    bool forget_damaged_builds();
    /// Throws if the disk that the runs wrote to is full.
    void require_disk_space() const;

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
        /// Null for a compiler's sandbox.
        BuildPtr build;
        std::string server_key;
    };

    Slot& slot_for(const Policy& policy, const BuildPtr& build = nullptr, const std::string& server_key = {});

    Builder& builder_;
    const Isolation& isolation_;
    const Cancellation& cancellation_;
    /// The most recently used comes first.
    std::list<Slot> sandboxes_;
    std::vector<BuildPtr> builds_of_job_;
};

Policy tool_policy();

}  // namespace gavel
