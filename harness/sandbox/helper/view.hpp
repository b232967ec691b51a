#pragma once

#include <span>

namespace gavel::helper {

/// The part of the file system that a program may use.
struct View {
    const char* scratch;
    /// Both are empty if there is no program folder.
    const char* program;
    const char* program_seen_as;
    std::span<char* const> readable;
    bool read_only_scratch;
};

constexpr const char* devices[] = {"/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"};

}  // namespace gavel::helper
