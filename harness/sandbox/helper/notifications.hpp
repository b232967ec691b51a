#pragma once

#include "sandbox/wire.hpp"

namespace gavel::helper {

/// Answers the system calls that a seccomp filter passes to the helper, which never lets one go ahead.
///
/// A solution's attempt to start a process is refused and noted, so that its failure can be explained. Under Landlock,
/// which cannot confine chmod, a tool's chmod makes the files of its scratch folder executable instead.
class Notifications {
public:
    /// Applies the filter to this process and its children.
    Notifications(const wire::Setup& setup, int scratch, std::uint64_t secret);

    /// Readable when a call waits for `answer`. -1 if none ever will.
    int fd() const { return listener_; }
    /// Returns whether the call was an attempt to start a process.
    bool answer() const;

private:
    bool handles_chmod_;
    int scratch_;
    std::uint64_t secret_;
    int listener_ = -1;
};

}  // namespace gavel::helper
