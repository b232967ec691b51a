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

/// Receives events about long work, from one thread at a time. This base class ignores them.
class Progress {
public:
    virtual ~Progress() = default;
    /// A total of zero means that the amount of work is not known. A stage with no name leaves the screen to others.
    virtual void begin(const std::string& /*stage*/, std::size_t /*total*/) {}
    virtual void advance() {}
    /// Says how the stage is going, in place of what was said before.
    virtual void detail(const std::string& /*text*/) {}
    /// Says something that should stay on the screen.
    virtual void notice(const std::string& /*text*/) {}
};

}  // namespace gavel
