#pragma once

#include "base/blob.hpp"
#include "base/cancellation.hpp"
#include "base/process_facts.hpp"
#include "sandbox/isolation.hpp"
#include "sandbox/process.hpp"

namespace gavel {

/// What each run's `instructions` counts.
enum class Counter { none, instructions, task_clock };

/// What every run in one sandbox may do.
struct Policy {
    /// Read-only, like `readable`. Runs find it at `Sandbox::program_path()`.
    std::string program_folder{};
    /// Beyond the system's paths.
    Strings readable{};
    bool allow_children = false;
    std::uint64_t scratch_bytes = 128 << 20;
    bool read_only_scratch = false;
    Counter counter = Counter::none;

    bool operator==(const Policy&) const = default;
};

struct RunRequest {
    Strings arguments;
    Strings environment{};
    ProcessLimits limits{};
    /// Standard input, standard output, then descriptors 3 and up.
    std::vector<int> descriptors{};
    /// Zero means as large as the memory limit.
    std::uint64_t stack_bytes = 0;
    bool output_to_errors = false;
    /// The program writes to a pipe, which the helper empties into the output file.
    bool output_through_pipe = false;
    /// The third descriptor is standard error, which the result then lacks.
    bool has_errors_descriptor = false;
    /// How often the limits are checked.
    std::chrono::milliseconds check_interval{5};
};

struct RunResult {
    ProcessFacts facts;
    /// The start and the end of standard error.
    std::string errors;
};

/// A lasting helper process that runs one program at a time under limits. A failure of its own is thrown as an
/// Error, and never reported as the program's. Destroying it ends the run.
class Sandbox {
public:
    Sandbox(const Isolation& isolation, Policy policy, const Cancellation& cancellation);
    ~Sandbox();

    const Policy& policy() const { return policy_; }
    /// Waiting for a run ends when this is requested. It may change from one run to the next.
    const Cancellation& cancellation() const { return *cancellation_; }
    void set_cancellation(const Cancellation& cancellation) { cancellation_ = &cancellation; }
    /// As a run sees them. The scratch folder is its current folder.
    const std::string& program_path() const { return program_path_; }
    const std::string& scratch_path() const { return scratch_path_; }

    void clear_scratch();
    void put_file(const std::string& name, Reader& content);
    void make_folder(const std::string& name);
    /// A regular file in the scratch folder, never reached through a link. Closed if there is none.
    Fd open_file(const std::string& name) const;
    /// The regular files below a folder of the scratch folder, named from that folder.
    Strings list_files(const std::string& folder) const;
    /// Likewise the links, each with its target.
    std::map<std::string, fs::path> list_links(const std::string& folder) const;
    /// Throws if the scratch folder is on a disk that takes no more, which may be why a run failed.
    void require_disk_space() const;

    void start(const RunRequest& request) { send(request, -1); }
    /// Readable once `finish` would not wait.
    int finished_fd() const { return channel_.get(); }
    /// Asks for the run to be killed. It must still be finished.
    void stop();
    RunResult finish();
    RunResult run(const RunRequest& request);

    /// Tells the helper to end, which takes the kernel a while, without waiting for it. Nothing can run after this.
    void retire();

private:
    fs::path outside_path(const std::string& name) const;
    void send(const RunRequest& request, int core);
    std::size_t receive(void* message, std::size_t capacity);

    Tier tier_;
    Policy policy_;
    const Cancellation* cancellation_;
    std::string program_path_;
    std::string scratch_path_;
    std::optional<Process> helper_;
    Fd channel_;
    Fd scratch_;
    bool last_run_was_brief_ = false;
};

}  // namespace gavel
