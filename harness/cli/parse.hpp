#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace gavel {

struct ParsedLine {
    /// Null if the line asks only for `text`, such as the help.
    const Command* command = nullptr;
    Arguments arguments{};
    std::string text{};
};

/// `words` excludes the program's name. Throws if the line is wrong.
ParsedLine parse_command_line(const Strings& words, const std::vector<Command>& commands);

}  // namespace gavel
