#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "cli/command.hpp"
#include "cli/publish.hpp"
#include "cli/terminal.hpp"

int main(int argc, char** argv) {
    using namespace gavel;
    // With a standard stream closed, the next file to be opened would take its place.
    for (int fd = 0; fd <= STDERR_FILENO; ++fd)
        if (::fcntl(fd, F_GETFD) < 0) ::open("/dev/null", O_RDWR);

    std::signal(SIGPIPE, SIG_IGN);
    const Strings words(argv + 1, argv + argc);
    const std::vector<Command> commands = all_commands();
    Report report;
    report.command = words.empty() ? "" : words.front();
    ParsedLine line{.arguments = salvage_report_options(words)};
    record_errors(report, [&] {
        line = parse_command_line(words, commands);
        if (!line.command) return print(STDOUT_FILENO, line.text);
        check_report_paths(line.arguments);
        static Cancellation cancellation;
        cancel_on_signals(cancellation);
        line.command->run({words, line.arguments, cancellation, *make_terminal_progress(), report});
        cancellation.throw_if_requested();
    });
    stop_waiting_for_work();
    // An interrupt is how watching ends, and must not overwrite the last reports.
    if (line.text.empty() && !(line.arguments.has("--watch") && report.interrupted)) publish(report, line.arguments);
    return exit_status(report);
}
