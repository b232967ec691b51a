#include "sandbox/isolation.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "base/digest.hpp"
#include "base/resources.hpp"
#include "sandbox/sandbox.hpp"

namespace gavel {
namespace {

Fd load_helper() {
    constexpr unsigned executable = 0x10;  // MFD_EXEC, which kernels before 6.3 refuse
    Fd file(::memfd_create("gavel-helper", MFD_CLOEXEC | MFD_ALLOW_SEALING | executable));
    if (!file) file = make_memory_file();
    write_all(file.get(), resource("gavel-helper"));
    seal_memory_file(file.get());
    return file;
}

wire::Filter load_filter(const std::string& name) {
    wire::Filter filter{};
    const std::string_view bytes = resource(name + ".bpf");
    if (bytes.size() > sizeof filter.instructions) throw MachineError("the seccomp filter is too long");
    std::memcpy(filter.instructions, bytes.data(), bytes.size());
    filter.length = bytes.size() / sizeof(sock_filter);
    return filter;
}

std::string remedy(Tier tier) {
    if (tier == Tier::landlock) return "Landlock needs Linux 5.13 or later, with landlock in the kernel's lsm= list";
    return "allow user namespaces: on Ubuntu, sysctl kernel.apparmor_restrict_unprivileged_userns=0; in Docker, "
           "--security-opt seccomp=unconfined --security-opt systempaths=unconfined";
}

}  // namespace

std::string tier_name(Tier tier) {
    return tier == Tier::namespaces ? "namespaces" : tier == Tier::landlock ? "landlock" : "none";
}

std::optional<Tier> parse_tier(std::string_view name) {
    for (const Tier tier : {Tier::namespaces, Tier::landlock, Tier::none})
        if (name == tier_name(tier)) return tier;
    return std::nullopt;
}

Strings system_paths() {
    // Not all of /usr: people keep their work in /usr/src and /usr/local/src.
    return split_words(
        "/usr/bin /usr/lib /usr/lib64 /usr/libexec /usr/include /usr/share /usr/local/bin /usr/local/lib "
        "/usr/local/include /bin /lib /lib64 /etc/alternatives /etc/ld.so.cache");
}

Isolation::Isolation(Tier tier) : tier_(tier), helper_(load_helper()) {}

std::string Isolation::helper_path() const {
    return descriptor_path(helper_.get());
}

wire::Filter Isolation::filter(bool allow_children) const {
    if (tier_ == Tier::none) return {};
    return load_filter(tier_name(tier_) + (allow_children ? "-children" : ""));
}

wire::Filter Isolation::notification_filter(bool allow_children) const {
    if (tier_ == Tier::none || (tier_ == Tier::namespaces && allow_children)) return {};
    return load_filter(allow_children ? "notify-chmod" : "notify-fork");
}

std::optional<Diagnostic> probe_isolation(const Isolation& isolation) {
    try {
        const Cancellation never;
        Sandbox sandbox(isolation, {}, never);
        const Fd nothing = make_memory_file();
        const std::chrono::seconds patience(30);
        const RunResult result = sandbox.run({.arguments = {"/bin/true"},
                                              .limits = {patience, patience, 256 << 20, 0},
                                              .descriptors = {nothing.get(), nothing.get()}});
        if (!result.facts.succeeded()) throw MachineError("a trial program failed in the sandbox: " + result.errors);
        return std::nullopt;
    } catch (const Error& error) {
        const std::string& help = error.faults().front().help;
        return Diagnostic{
            fmt::format("isolation by {} is not available: {}", tier_name(isolation.tier()), error.what()),
            help.empty() ? remedy(isolation.tier()) : help};
    }
}

std::string isolation_circumstances() {
    const auto content = [](const char* path) {
        const Fd file(::open(path, O_RDONLY | O_CLOEXEC));
        std::string text(16 << 10, '\0');
        text.resize(std::max<ssize_t>(::read(file.get(), text.data(), text.size()), 0));
        return text;
    };
    KeyBuilder key;
    for (const char* path :
         {"/proc/sys/kernel/random/boot_id", "/proc/self/mountinfo", "/proc/self/uid_map", "/proc/self/attr/current",
          "/proc/sys/user/max_user_namespaces", "/proc/sys/user/max_net_namespaces",
          "/proc/sys/kernel/unprivileged_userns_clone", "/proc/sys/kernel/apparmor_restrict_unprivileged_userns"})
        key.add(content(path));
    for (const std::string& line : split_lines(content("/proc/self/status")))
        for (const char* field : {"Uid", "Gid", "CapEff", "NoNewPrivs", "Seccomp"})
            if (line.starts_with(field)) key.add(line);
    return key.key();
}

std::unique_ptr<Isolation> choose_isolation(std::optional<Tier> wanted, Diagnostics& diagnostics) {
    if (wanted == Tier::none) return std::make_unique<Isolation>(Tier::none);
    Diagnostics faults;
    for (const Tier tier : {Tier::namespaces, Tier::landlock}) {
        if (wanted && wanted != tier) continue;
        auto isolation = std::make_unique<Isolation>(tier);
        const auto fault = probe_isolation(*isolation);
        if (!fault && !faults.empty())
            diagnostics.push_back(warning("using the weaker isolation by landlock, since " + faults.front().message,
                                          faults.front().help + "; or accept it with --isolation landlock"));
        if (!fault) return isolation;
        faults.push_back(*fault);
    }
    faults.push_back({"refusing to run programs without isolation", "if you trust them, pass --isolation none"});
    throw Error(Blame::machine, faults);
}

}  // namespace gavel
