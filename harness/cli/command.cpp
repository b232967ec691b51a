#include "cli/command.hpp"

#include "cli/publish.hpp"

namespace gavel {

Options operator+(Options first, const Options& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

std::vector<Command> all_commands() {
    std::vector<Command> commands{
        judge_command(),  test_command(),   compare_command(), gen_command(),        validate_command(),
        stress_command(), bench_command(),  history_command(), new_command(),        describe_command(),
        listen_command(), worker_command(), doctor_command(),  precompile_command(),
    };
    for (Command& command : commands)
        if (!command.summary.empty()) append(command.options, report_options(command.name));
    return commands;
}

}  // namespace gavel
