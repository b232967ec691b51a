// Prints shell completions and the man page from the table of commands. The build installs them.

#include <fmt/core.h>
#include <unistd.h>

#include "base/resources.hpp"
#include "cli/command.hpp"
#include "cli/terminal.hpp"

namespace gavel {
namespace {

using Commands = std::vector<Command>;

Options named_options(const Command& command) {
    Options options = command.options;
    options.push_back({"--help", "", "Show the options and an example"});
    std::erase_if(options, [](const Option& option) { return !option.name.starts_with('-'); });
    return options;
}

std::string bash(const Commands& commands) {
    Strings names{"--help", "--version"};
    std::string cases;
    for (const Command& command : commands) {
        names.push_back(command.name);
        Strings flags;
        for (const Option& option : named_options(command)) {
            flags.push_back(option.name);
            if (!option.choices.empty())
                cases += fmt::format("        {}:{}:*) words='{}' ;;\n", command.name, option.name,
                                     join(option.choices, " "));
        }
        cases += fmt::format("        {}:*:-*) words='{}' ;;\n", command.name, join(flags, " "));
    }
    return fmt::format(R"(_gavel() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} words=
    case ${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD - 1]}}:$word in
{}    esac
    ((COMP_CWORD == 1)) && words='{}'
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _gavel gavel
)",
                       cases, join(names, " "));
}

std::string zsh(const Commands& commands) {
    std::string summaries, cases;
    for (const Command& command : commands) {
        summaries += "  " + shell_quote(command.name + ":" + command.summary) + "\n";
        cases += "  " + command.name + ") _arguments";
        for (const Option& option : named_options(command)) {
            const std::string values = option.choices.empty() ? "_files" : "(" + join(option.choices, " ") + ")";
            const std::string help = replace_all(replace_all(option.help, "[", "\\["), "]", "\\]");
            cases += " \\\n    " + shell_quote("*" + option.name + "[" + help + "]" +
                                               (option.value.empty() ? "" : ":" + option.value + ":" + values));
        }
        cases += " \\\n    '*:file:_files' ;;\n";
    }
    return fmt::format(
        "#compdef gavel\nlocal -a commands\ncommands=(\n{})\nif ((CURRENT == 2)); then\n  _describe command commands\n "
        " return\nfi\n"
        "shift words\n((CURRENT--))\ncase $words[1] in\n{}esac\n",
        summaries, cases);
}

std::string fish(const Commands& commands) {
    std::string text;
    for (const Command& command : commands) {
        text += fmt::format("complete -c gavel -n __fish_use_subcommand -f -a {} -d {}\n", command.name,
                            shell_quote(command.summary));
        for (const Option& option : named_options(command))
            text += fmt::format("complete -c gavel -n '__fish_seen_subcommand_from {}' -l {}{} -d {}\n", command.name,
                                option.name.substr(2),
                                !option.choices.empty() ? " -x -a " + shell_quote(join(option.choices, " "))
                                : option.value.empty()  ? ""
                                                        : " -r",
                                shell_quote(option.help));
    }
    return text;
}

std::string man(const Commands& commands) {
    const auto roff = [](const std::string& text) {
        return "\\&" + replace_all(replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq");
    };
    std::string text = fmt::format(
        ".TH GAVEL 1 \"\" \"gavel {}\"\n.SH NAME\ngavel \\- judge, stress test and benchmark contest solutions\n"
        ".SH SYNOPSIS\n.B gavel\nCOMMAND [OPTION]... [OPERAND]...\n.SH COMMANDS\n",
        trim(resource("version.txt")));
    for (const Command& command : commands) {
        text += fmt::format(".SS gavel {}\n{}. For example:\n.PP\n.EX\n{}\n.EE\n", command.name, roff(command.summary),
                            roff(command.example));
        for (const Option& option : command.options)
            text +=
                fmt::format(".TP\n\\fB{}\\fR {}\n{}\n", roff(option.name),
                            roff(option.choices.empty() ? option.value : join(option.choices, "|")), roff(option.help));
    }
    return text +
           ".SH EXIT STATUS\n0 if all was as expected; 1 if a solution was not; 2 if the command, the problem or the "
           "machine is at fault;\n"
           "130 if interrupted.\n.SH ENVIRONMENT\nGAVEL_CACHE names the cache folder, and GAVEL_CACHE_LIMIT its size. "
           "NO_COLOR turns colour off.\n"
           ".SH SEE ALSO\nThe manual is installed in share/doc/gavel.\n";
}

}  // namespace

void run_describe(const Invocation& invocation) {
    Commands commands = all_commands();
    std::erase_if(commands, [](const Command& command) { return command.summary.empty(); });
    for (Command& command : commands)
        std::erase_if(command.options, [](const Option& option) { return option.help.empty(); });
    const std::string form = invocation.arguments.text("FORM");
    print(STDOUT_FILENO, (form == "bash" ? bash : form == "zsh" ? zsh : form == "fish" ? fish : man)(commands));
}

}  // namespace gavel
