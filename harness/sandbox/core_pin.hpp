#pragma once

#include <sched.h>

#include <cstdint>

namespace gavel {

/// Holds the calling thread on one core, or lets it go again.
class CorePin {
public:
    /// `secret` gets the calls through the helper's filter.
    explicit CorePin(std::uint64_t secret = 0) : secret_(secret) {}
    CorePin(const CorePin&) = delete;
    CorePin& operator=(const CorePin&) = delete;
    ~CorePin() { move_to(-1); }

    /// -1 lets the thread go. A failure only costs time.
    void move_to(int core);

    /// For a child that has inherited the pin. Returns whether it has all of its cores back.
    bool free_child() const;

private:
    bool allow(const cpu_set_t& cores) const;

    std::uint64_t secret_;
    int core_ = -1;
    cpu_set_t usual_cores_{};
};

}  // namespace gavel
