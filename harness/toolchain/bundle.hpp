#pragma once

#include "model/program.hpp"

namespace gavel {

/// A C or C++ program as one file.
struct Bundle {
    std::string text;
    /// The user's files that it is made of, the main one first.
    Strings files{};
};

/// Puts each local header in place of its #include, and the program's other sources at the end. No condition is
/// evaluated, so a header that is first included under one comes again, with a guard, where that may not have held.
Bundle bundle_program(const Program& program);

}  // namespace gavel
