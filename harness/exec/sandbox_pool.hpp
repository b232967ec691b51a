#pragma once

#include <list>

#include "exec/builder.hpp"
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
    std::string coverage{};
};

/// Runs a program on one input. Each sandbox has its own.
class Runner {
public:
    virtual ~Runner() = default;
    virtual FinishedRun run(const Launch& launch, Reader& input) = 0;
};

/// One that starts a new process for each run, or else one that talks to the program as a fork server.
std::unique_ptr<Runner> make_runner(bool for_fork_server);

/// The sandboxes of one job at a time. Each program has its own, so that none can see another, and the last few stay
/// alive for the next jobs.
class SandboxPool {
public:
    SandboxPool(Builder& builder, const Isolation& isolation) : builder_(builder), isolation_(isolation) {}

    /// The cancellation must last until the job ends.
    void begin_job(const Cancellation& cancellation);
    BuildPtr build(const Program& program);
    void precompile(const PrecompileJob& job) { builder_.precompile(job, compiler_sandboxes()); }
    /// Precompiles the header that the program would miss.
    void precompile_for(const Program& program) { builder_.precompile_for(program, compiler_sandboxes()); }
    /// Throws if the program does not compile. The scratch folder is empty, and the request has no descriptors yet.
    Launch prepare(const ProgramRun& run, Policy policy);

    /// Whether any of the job's builds has been deleted or changed under its run. If so, it is made anew when next
    /// needed.
    bool forget_damaged_builds();
    /// Throws if the disk that the runs wrote to is full.
    void require_disk_space() const;
    /// Ends every run and sandbox.
    void reset();
    /// Lets the sandboxes end side by side. Only `reset` may follow.
    void retire();

    Builder& builder() { return builder_; }

private:
    struct Entry {
        Entry(const Isolation& isolation, const Policy& policy, const Cancellation& cancellation)
            : sandbox(isolation, policy, cancellation) {}

        Sandbox sandbox;
        /// These two are null for a compiler's sandbox.
        BuildPtr build;
        std::unique_ptr<Runner> runner;
        /// What a fork server cannot change once it has started.
        std::string server_key;
    };

    Entry& entry_for(const Policy& policy, const BuildPtr& build = nullptr, const std::string& server_key = {});
    SandboxSource compiler_sandboxes();

    Builder& builder_;
    const Isolation& isolation_;
    const Cancellation* cancellation_ = nullptr;
    /// The most recently used comes first.
    std::list<Entry> entries_;
    std::vector<BuildPtr> builds_of_job_;
};

/// For programs that are trusted to start others: generators, validators, checkers and interactors.
Policy tool_policy();

}  // namespace gavel
