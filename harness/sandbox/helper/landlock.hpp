#pragma once

#include <cstdint>
#include <vector>

#include "sandbox/helper/view.hpp"

namespace gavel::helper {

/// Confines each run to a view, in a Landlock domain of its own.
class Landlock {
public:
    explicit Landlock(const View& view);

    /// For the child, before it starts the program. Also drops root's capabilities. On failure, see errno.
    bool confine_this_process() const;

private:
    struct Rule {
        int fd;
        std::uint64_t access;
    };

    void allow(const char* path, std::uint64_t access);

    long abi_;
    std::uint64_t handled_ = 0;
    std::vector<Rule> rules_;
};

}  // namespace gavel::helper
