#include "sandbox/core_pin.hpp"

#include <sys/syscall.h>
#include <unistd.h>

namespace gavel {

bool CorePin::allow(const cpu_set_t& cores) const {
    return ::syscall(SYS_sched_setaffinity, 0, sizeof cores, &cores, secret_) == 0;
}

void CorePin::move_to(int core) {
    if (core == core_) return;
    if (core_ < 0 && ::sched_getaffinity(0, sizeof usual_cores_, &usual_cores_) != 0) return;
    cpu_set_t one{};
    if (core >= 0) CPU_SET(core, &one);
    if (allow(core < 0 ? usual_cores_ : one)) core_ = core;
}

bool CorePin::free_child() const {
    return core_ < 0 || allow(usual_cores_);
}

}  // namespace gavel
