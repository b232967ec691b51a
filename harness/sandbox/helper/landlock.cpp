#include "sandbox/helper/landlock.hpp"

#include <fcntl.h>
#include <linux/capability.h>
#include <linux/landlock.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sandbox/helper/fault.hpp"

namespace gavel::helper {
namespace {

// From later kernels than the oldest headers that gavel builds with.
constexpr std::uint64_t access_refer = 1 << 13, access_truncate = 1 << 14;
constexpr std::uint64_t scope_abstract_sockets = 1, scope_signals = 2;
struct RulesetAttributes {
    std::uint64_t handled_files, handled_network, scoped;
};

constexpr std::uint64_t reading = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr std::uint64_t running = reading | LANDLOCK_ACCESS_FS_EXECUTE;
constexpr std::uint64_t writing = LANDLOCK_ACCESS_FS_WRITE_FILE | access_truncate;
constexpr std::uint64_t rights_of_files = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_EXECUTE | writing;

bool add_rule(int ruleset, int fd, std::uint64_t access) {
    const landlock_path_beneath_attr rule{access, fd};
    return ::syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
}

bool drop_capabilities() {
    __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
    __user_cap_data_struct none[2] = {};
    return ::syscall(SYS_capset, &header, none) == 0;
}

}  // namespace

Landlock::Landlock(const View& view)
    : abi_(::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION)) {
    require(abi_ > 0, "use Landlock");
    handled_ = (access_refer - 1) | (abi_ >= 2 ? access_refer : 0) | (abi_ >= 3 ? access_truncate : 0);
    for (const char* path : view.readable) allow(path, running);
    allow(view.program, running);
    for (const char* device : devices) allow(device, reading | writing);
    allow(view.scratch,
          view.read_only_scratch ? running : ~(LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK));
}

void Landlock::allow(const char* path, std::uint64_t access) {
    const int fd = ::open(path, O_PATH | O_CLOEXEC);
    if (fd < 0 && (errno == ENOENT || errno == EACCES || errno == ENOTDIR)) return;
    struct stat status {};
    require(fd >= 0 && ::fstat(fd, &status) == 0, "open", path);
    rules_.push_back({fd, access & handled_ & (S_ISDIR(status.st_mode) ? ~0ULL : rights_of_files)});
}

bool Landlock::confine_this_process() const {
    const RulesetAttributes attributes{handled_, 0, abi_ >= 6 ? scope_abstract_sockets | scope_signals : 0};
    const int ruleset = ::syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0);
    if (ruleset < 0) return false;
    for (const Rule& rule : rules_)
        if (!add_rule(ruleset, rule.fd, rule.access)) return false;
    // Runtimes and sanitizers read their own memory map.
    const int own_entry = ::open("/proc/self", O_PATH | O_CLOEXEC);
    return own_entry >= 0 && add_rule(ruleset, own_entry, reading) && drop_capabilities() &&
           ::syscall(SYS_landlock_restrict_self, ruleset, 0) == 0;
}

}  // namespace gavel::helper
