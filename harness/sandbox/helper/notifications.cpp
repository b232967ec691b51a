#include "sandbox/helper/notifications.hpp"

#include <linux/seccomp.h>
#include <sys/ioctl.h>

#include <cerrno>
#include <span>

#include "sandbox/helper/fault.hpp"
#include "sandbox/helper/spawn.hpp"
#include "sandbox/scratch.hpp"

namespace gavel::helper {

Notifications::Notifications(const wire::Setup& setup, int scratch, std::uint64_t secret)
    : handles_chmod_(setup.allow_children), scratch_(scratch), secret_(secret) {
    wire::Filter filter = setup.notification_filter;
    if (filter.length == 0) return;
    listener_ = install_filter(filter, secret, SECCOMP_FILTER_FLAG_NEW_LISTENER);
    if (listener_ >= 0 || !handles_chmod_) return;
    // A process has only one listener, which a container may have taken. Compilers still need chmod to succeed.
    for (sock_filter& instruction : std::span(filter.instructions, filter.length))
        if (instruction.k == SECCOMP_RET_USER_NOTIF) instruction.k = SECCOMP_RET_ERRNO;
    require(install_filter(filter, secret) == 0, "install a seccomp filter");
}

bool Notifications::answer() const {
    seccomp_notif call{};
    if (::ioctl(listener_, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0) return false;
    if (handles_chmod_) make_files_executable(scratch_, secret_);
    const seccomp_notif_resp reply{.id = call.id, .val = 0, .error = handles_chmod_ ? 0 : -EPERM, .flags = 0};
    ::ioctl(listener_, SECCOMP_IOCTL_NOTIF_SEND, &reply);
    return !handles_chmod_;
}

}  // namespace gavel::helper
