#include "sandbox/sandbox.hpp"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "sandbox/core_pin.hpp"
#include "sandbox/scratch.hpp"

namespace gavel {
namespace {

constexpr std::chrono::milliseconds brief_run(2);

void throw_if_fault(const wire::Fault& fault) {
    errno = fault.error;
    if (fault.error) throw_system_error(fault.step);
}

[[noreturn]] void throw_helper_gone() {
    throw MachineError("the sandbox's helper process ended unexpectedly",
                       "check that nothing killed it, and run again");
}

/// Drops each path that lies within another.
Strings outermost(Strings paths) {
    std::ranges::sort(paths, natural_less);
    Strings kept;
    for (std::string& path : paths)
        if (kept.empty() || !is_within(path, kept.back())) kept.push_back(std::move(path));
    return kept;
}

std::string choose_scratch_path(Tier tier, const Strings& readable) {
    if (tier != Tier::namespaces) {
        std::error_code error;
        const fs::path temporary = fs::temp_directory_path(error);
        return full_path(error ? "/tmp" : temporary) / ("gavel-" + random_name());
    }
    const bool taken = std::ranges::any_of(readable, [](const auto& path) { return is_within(path, "/tmp"); });
    return taken ? "/scratch" : "/tmp";
}

wire::Setup setup_for(const Isolation& isolation, const Policy& policy) {
    const Tier tier = isolation.tier();
    const bool hardware = policy.counter == Counter::instructions;
    return {
        .tier = tier,
        .allow_children = policy.allow_children || tier == Tier::none,
        .read_only_scratch = policy.read_only_scratch,
        .count_events = policy.counter != Counter::none,
        .event_type = hardware ? PERF_TYPE_HARDWARE : PERF_TYPE_SOFTWARE,
        .event_config = hardware ? std::uint64_t{PERF_COUNT_HW_INSTRUCTIONS} : std::uint64_t{PERF_COUNT_SW_TASK_CLOCK},
        .scratch_bytes = policy.scratch_bytes,
        .filter = isolation.filter(policy.allow_children),
        .notification_filter = isolation.notification_filter(policy.allow_children)};
}

}  // namespace

Sandbox::Sandbox(const Isolation& isolation, Policy policy, const Cancellation& cancellation)
    : tier_(isolation.tier()), policy_(std::move(policy)), cancellation_(&cancellation) {
    Strings readable = system_paths();
    append(readable, policy_.readable);
    program_path_ = isolation.tier() == Tier::namespaces ? "/program" : policy_.program_folder;
    scratch_path_ = choose_scratch_path(isolation.tier(), readable);
    Strings command{isolation.helper_path(), scratch_path_, policy_.program_folder, program_path_};
    append(command, outermost(std::move(readable)));

    const wire::Setup setup = setup_for(isolation, policy_);
    auto [own_end, helper_end] = make_socket_pair();
    channel_ = std::move(own_end);
    if (!wire::send(channel_.get(), &setup, sizeof setup)) throw_system_error("set a sandbox up");
    helper_.emplace(command, helper_end.get(), -1, -1, Strings{});
    helper_end.close();

    wire::Fault fault{};
    receive(&fault, sizeof fault);
    throw_if_fault(fault);
}

Sandbox::~Sandbox() = default;

std::size_t Sandbox::receive(void* message, std::size_t capacity) {
    pollfd events[] = {{channel_.get(), POLLIN, 0}, {cancellation_->fd(), POLLIN, 0}};
    while (::poll(events, 2, -1) < 0)
        if (errno != EINTR) throw_system_error("wait for a run");
    cancellation_->throw_if_requested();
    wire::Descriptors descriptors{};
    const ssize_t size = wire::receive(channel_.get(), message, capacity, descriptors);
    if (size < 0 && errno == EMFILE) throw_system_error("set a sandbox up");
    if (size <= 0) throw_helper_gone();
    if (descriptors.count > 0) scratch_ = Fd(descriptors.fds[0]);
    return size;
}

fs::path Sandbox::outside_path(const std::string& name) const {
    if (!is_safe_relative_path(name))
        throw MachineError("the file name '" + name + "' leads out of its folder", "rename it");
    return descriptor_path(scratch_.get()) + "/" + name;
}

void Sandbox::clear_scratch() {
    if (policy_.allow_children) ::fchmod(scratch_.get(), 0700);
    if (!empty_folder(scratch_.get())) throw_system_error("empty the scratch folder");
}

void Sandbox::put_file(const std::string& name, Reader& content) {
    write_private_file(outside_path(name), content, 0755);
}

void Sandbox::make_folder(const std::string& name) {
    make_folders(outside_path(name));
}

Fd Sandbox::open_file(const std::string& name) const {
    if (!is_safe_relative_path(name)) return {};
    Fd at;
    for (const fs::path& part : fs::path(name)) {
        at = Fd(::openat(at ? at.get() : scratch_.get(), part.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
        if (!at && (errno == EMFILE || errno == ENFILE)) throw_system_error("read a run's file");
        if (!at) return {};
    }
    struct stat status {};
    return ::fstat(at.get(), &status) == 0 && S_ISREG(status.st_mode) ? std::move(at) : Fd();
}

Strings Sandbox::list_files(const std::string& folder) const {
    const fs::path root = outside_path(folder);
    Strings names;
    std::error_code error;
    if (fs::is_symlink(root, error)) return names;
    for (fs::recursive_directory_iterator at(root, error), end; !error && at != end; at.increment(error))
        if (!at->is_symlink(error) && at->is_regular_file(error)) names.push_back(at->path().lexically_relative(root));
    std::sort(names.begin(), names.end());
    return names;
}

std::map<std::string, fs::path> Sandbox::list_links(const std::string& folder) const {
    const fs::path root = outside_path(folder);
    std::map<std::string, fs::path> links;
    std::error_code error;
    if (fs::is_symlink(root, error)) return links;
    for (fs::recursive_directory_iterator at(root, error), end; !error && at != end; at.increment(error))
        if (at->is_symlink(error)) links[at->path().lexically_relative(root)] = fs::read_symlink(at->path());
    return links;
}

void Sandbox::require_disk_space() const {
    // With namespaces the folder is in memory, and its size is the run's own limit.
    if (tier_ == Tier::namespaces) return;
    // Only a write shows quotas, reserved blocks and a lack of inodes.
    constexpr off_t trial_bytes = 256 << 10;
    const std::string name = random_name();
    const Fd trial(::openat(scratch_.get(), name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    const int error = trial ? ::posix_fallocate(trial.get(), 0, trial_bytes) : errno;
    ::unlinkat(scratch_.get(), name.c_str(), 0);
    if (error == ENOSPC || error == EDQUOT)
        throw SystemError(
            error, {"the disk that programs write to is full", "free some space, or point TMPDIR at another disk",
                    fs::path(scratch_path_).parent_path()});
}

void Sandbox::send(const RunRequest& request, int core) {
    wire::Request message;
    message.core = core;
    message.limits = request.limits;
    message.stack_bytes = request.stack_bytes ? request.stack_bytes : request.limits.memory_bytes;
    // One byte more than the limit must fit, to show that it was passed.
    message.file_bytes = std::max(request.limits.output_bytes + 1, policy_.scratch_bytes);
    message.check_interval = request.check_interval;
    message.argument_count = request.arguments.size();
    message.output_to_errors = request.output_to_errors;
    message.output_through_pipe = request.output_through_pipe;
    message.has_errors_descriptor = request.has_errors_descriptor;
    std::size_t size = 0;
    for (const Strings* words : {&request.arguments, &request.environment}) {
        for (const std::string& word : *words) {
            if (size + word.size() >= sizeof message.words || word.find('\0') != std::string::npos)
                throw MachineError("a command is longer than 120 KiB or holds a NUL", "shorten its arguments");
            std::memcpy(message.words + size, word.c_str(), word.size() + 1);
            size += word.size() + 1;
        }
    }
    if (!wire::send(channel_.get(), &message, wire::request_header_bytes + size, request.descriptors))
        throw_helper_gone();
}

void Sandbox::stop() {
    wire::send(channel_.get(), "", 1);
}

RunResult Sandbox::finish() {
    wire::Reply reply;
    const std::size_t size = receive(&reply, sizeof reply);
    throw_if_fault(reply.fault);
    return {reply.facts, std::string(reply.errors, size - offsetof(wire::Reply, errors))};
}

void Sandbox::retire() {
    scratch_.close();
    channel_.close();
}

RunResult Sandbox::run(const RunRequest& request) {
    // Waking another core twice costs a fifth of a brief run, so gavel and the helper then wait on the same one. The
    // program may use every core. If that core is busy, the run is not brief, and the next goes where the kernel likes.
    const int core = last_run_was_brief_ ? ::sched_getcpu() : -1;
    CorePin pin;
    pin.move_to(core);
    const auto begun = std::chrono::steady_clock::now();
    send(request, core);
    RunResult result = finish();
    last_run_was_brief_ = std::chrono::steady_clock::now() - begun < brief_run;
    return result;
}

}  // namespace gavel
