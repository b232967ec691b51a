#pragma once

#include "judge/context.hpp"

namespace gavel {

/// What a test program says of itself, as oj-verify and competitive-verifier read it.
struct ProgramTags {
    /// Empty if it has no problem, or has `local_tests`.
    std::string url{};
    fs::path local_tests{};
    bool is_standalone = false;
    bool is_ignored = false;
    std::optional<double> tolerance{};
    std::optional<Duration> time_limit{};
    std::optional<std::uint64_t> memory_limit{};
};

/// Nothing if the source is no test program. A macro under a condition is put to the preprocessor, with the flags.
std::optional<ProgramTags> read_tags(const fs::path& source, const Language& language, const Strings& flags,
                                     const Context& context);

}  // namespace gavel
