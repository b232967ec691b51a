#pragma once

#include <atomic>
#include <exception>

#include "base/fd.hpp"

namespace gavel {

/// Thrown out of work that was cancelled.
struct Cancelled : std::exception {
    const char* what() const noexcept override { return "interrupted"; }
};

/// A request to stop, which can be both tested and polled.
class Cancellation {
public:
    Cancellation();

    /// Safe in a signal handler.
    void request();
    void reset();
    bool requested() const { return requested_; }
    void throw_if_requested() const;
    /// Readable while stopping is requested.
    int fd() const { return event_.get(); }

private:
    std::atomic<bool> requested_ = false;
    Fd event_;
};

}  // namespace gavel
