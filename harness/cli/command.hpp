#pragma once

#include <string>
#include <vector>

#include "base/cancellation.hpp"
#include "base/progress.hpp"
#include "cli/arguments.hpp"
#include "report/report.hpp"

namespace gavel {

/// An option, or an operand if its name does not start with a dash.
struct Option {
    enum class Count { optional, required, any, at_least_one };

    std::string name;
    /// What the value is called in the help. An option without one is a switch.
    std::string value;
    /// Empty for an option that is understood only to be refused with a reason.
    std::string help;
    Count count = Count::optional;
    Strings choices{};
    std::string short_name{};
};

using Options = std::vector<Option>;
Options operator+(Options first, const Options& second);

/// What a command is started with.
struct Invocation {
    const Arguments& arguments;
    Cancellation& cancellation;
    Progress& progress;
};

struct Command {
    std::string name;
    /// Empty for a command that only gavel itself uses.
    std::string summary;
    std::string example;
    Options options;
    /// Fills the report in as it goes, so that what it found outlives an Error.
    void (*run)(const Invocation&, Report&);
};

std::vector<Command> all_commands();

Command judge_command();
Command test_command();
Command compare_command();
Command gen_command();
Command validate_command();
Command stress_command();
Command bench_command();
Command history_command();
Command listen_command();
Command new_command();
Command describe_command();
Command worker_command();
Command doctor_command();
Command precompile_command();

}  // namespace gavel
