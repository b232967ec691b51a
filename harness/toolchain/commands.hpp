#pragma once

#include <string>

#include "model/program.hpp"
#include "toolchain/toolchain.hpp"

namespace gavel {

struct CommandLine {
    Strings arguments;
    Strings environment;
};

/// Runs in a folder that has the sources under src/ and an empty out/. `header_folder` may hold a precompiled header.
CommandLine compile_command(const Language& language, const Toolchain& toolchain, const Program& program,
                            const std::string& scratch, const std::string& header_folder);

CommandLine run_command(const Language& language, const Toolchain& toolchain, const Program& program,
                        const std::string& scratch, const std::string& program_folder, std::uint64_t memory_bytes);

}  // namespace gavel
