#pragma once

#include <iostream>

#include "base/error.hpp"

namespace gavel {

/// Runs a build tool's work, and returns its exit status.
template <class Work>
int tool_main(bool has_its_arguments, Work work) {
    try {
        if (!has_its_arguments) throw MachineError("wrong number of arguments");
        work();
        return 0;
    } catch (const Error& error) {
        std::cerr << one_line(error.faults().front()) << '\n';
        return 1;
    }
}

}  // namespace gavel
