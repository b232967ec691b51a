#include "base/cancellation.hpp"

#include <sys/eventfd.h>

#include "base/error.hpp"

namespace gavel {

Cancellation::Cancellation() : event_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
    if (!event_) throw_system_error("make an event");
}

void Cancellation::request() {
    requested_ = true;
    ::eventfd_write(event_.get(), 1);
}

void Cancellation::reset() {
    eventfd_t ignored = 0;
    ::eventfd_read(event_.get(), &ignored);
    requested_ = false;
}

void Cancellation::throw_if_requested() const {
    if (requested_) throw Cancelled();
}

}  // namespace gavel
