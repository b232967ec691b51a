#pragma once

#include "model/program.hpp"
#include "store/cache.hpp"
#include "toolchain/language.hpp"

namespace gavel {

/// A language's tools as they are on this machine.
struct Toolchain {
    /// The real program for each name in the language's commands.
    std::map<std::string, std::string> tools;
    /// What a sandbox must be able to read for them to work.
    Strings readable;
    std::string search_path;
    /// NAME=value words that lead them to the packages that the user has installed.
    Strings environment;
    /// Makes the system's C compiler use gold where that is installed, and leave the symbols out: it then links
    /// statically in under half the time.
    Strings linker_flags;
    /// Changes when a tool does.
    std::string identity;
};

/// Looks past version managers' shims, and remembers in the cache where they lead. A failure names the package to
/// install.
Result<Toolchain> find_toolchain(const Language& language, Cache* cache = nullptr);

/// The first line that the main tool prints about its version.
std::string toolchain_version(const Language& language, const Toolchain& toolchain);

struct CommandLine {
    Strings arguments;
    Strings environment;
};

/// Runs in a folder that has the sources under src/ and an empty out/. `header_flags` may lead to a precompiled header.
CommandLine compile_command(const Language& language, const Toolchain& toolchain, const Program& program,
                            const std::string& scratch, const Strings& header_flags);

CommandLine run_command(const Language& language, const Toolchain& toolchain, const Program& program,
                        const std::string& scratch, const std::string& program_folder, std::uint64_t memory_bytes);

}  // namespace gavel
