#include "cli/command.hpp"

#include <CLI/CLI.hpp>

#include "base/resources.hpp"

namespace gavel {
namespace {

void declare(CLI::App& app, const Option& option) {
    using enum Option::Count;
    const std::string names = option.short_name.empty() ? option.name : option.short_name + "," + option.name;
    const bool is_operand = !option.name.starts_with('-');
    if (option.value.empty() && !is_operand) {
        app.add_flag(names, option.help)->group(option.help.empty() ? "" : "Options");
        return;
    }
    CLI::Option* declared = app.add_option(names, CLI::callback_t(), option.help);
    declared->type_name(option.choices.empty() ? option.value : join(option.choices, "|"));
    declared->required(option.count == required || option.count == at_least_one);
    if (!option.choices.empty()) declared->check(CLI::IsMember(option.choices).description(""));
    if (option.help.empty() && !is_operand) declared->group("");
    if (!is_operand) declared->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    if (is_operand && (option.count == any || option.count == at_least_one))
        declared->expected(1, -1)->allow_extra_args();
}

/// CLI11 would report only that something was not expected.
void refuse_unknown_options(const Strings& words, const Command& command) {
    Strings known{"--help"};
    for (const Option& option : command.options) known.push_back(option.name);
    for (const std::string& word : words) {
        const std::string name = word.substr(0, word.find('='));
        if (!name.starts_with("--") || name == "--" || contains(known, name)) continue;
        const std::string nearest = nearest_word(name, known), help = "gavel " + command.name + " --help";
        const bool is_near = nearest.starts_with(name) || 2 * edit_distance(name, nearest) <= name.size() - 2;
        throw RequestError("gavel " + command.name + " has no option " + name,
                           is_near ? "did you mean " + nearest + "? See " + help : "see " + help);
    }
}

}  // namespace

ParsedLine parse_command_line(const Strings& words, const std::vector<Command>& commands) {
    CLI::App app("Judge, stress test and benchmark competitive-programming solutions.", "gavel");
    app.set_version_flag("--version", "gavel " + std::string(trim(resource("version.txt"))));
    app.footer("Example:\n  gavel test sol.cpp\n\nEach command has its own --help.");
    app.get_formatter()->column_width(32);
    const Command* chosen = nullptr;
    Strings names;
    for (const Command& command : commands) {
        CLI::App* declared =
            app.add_subcommand(command.name, command.summary)->group(command.summary.empty() ? "" : "Commands");
        if (!command.summary.empty()) names.push_back(command.name);
        if (words.empty() || words.front() != command.name) continue;
        chosen = &command;
        declared->footer("Example:\n  " + command.example);
        for (const Option& option : command.options) declare(*declared, option);
    }
    app.require_subcommand(0, 1);
    if (words.empty())
        throw RequestError("no command was given", "use one of " + join(names, ", ") + "; see gavel --help");
    if (!chosen && contains(words.front(), "."))
        throw RequestError("the command must come first",
                           "to judge a source: gavel test " + shell_quote(words.front()));
    if (!chosen && !words.front().starts_with('-'))
        throw RequestError("there is no command '" + words.front() + "'",
                           "did you mean '" + nearest_word(words.front(), names) + "'? See gavel --help");
    try {
        app.parse(Strings(words.rbegin(), words.rend()));
    } catch (const CLI::CallForVersion& version) {
        return {.text = std::string(version.what()) + "\n"};
    } catch (const CLI::CallForHelp&) {
        return {.text = app.help()};
    } catch (const CLI::ParseError& error) {
        if (chosen) refuse_unknown_options(words, *chosen);
        throw RequestError(error.what(), "see gavel " + (chosen ? chosen->name + " " : "") + "--help");
    }
    if (!chosen) throw RequestError("the command must come first", "see gavel --help");

    ParsedLine line{chosen};
    for (const Option& option : chosen->options)
        if (const CLI::Option* given = app.get_subcommand(chosen->name)->get_option(option.name); given->count() > 0)
            line.arguments.set(option.name, given->results());
    for (const std::string name : {"--problem", "--tests", "--with-tests", "--spec", "--gen", "--ref", "--baseline",
                                   "--save", "--since", "--over", "--good", "--bad"}) {
        const Strings values = line.arguments.all(name);
        if (std::set(values.begin(), values.end()).size() > 1)
            throw RequestError(name + " is given twice, and the first would be ignored",
                               "run the command once for each");
    }
    return line;
}

}  // namespace gavel
