#include "cli/problem_options.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "formats/load.hpp"
#include "formats/loose.hpp"
#include "formats/settings.hpp"
#include "judge/prepare.hpp"
#include "toolchain/flags.hpp"

namespace gavel {
namespace {

void apply_checker(const Arguments& arguments, Problem& problem) {
    const auto protocol = arguments.parsed("--protocol", parse_protocol);
    const std::string checker = arguments.text("--checker");
    const bool is_path =
        !names_comparator(checker) && (fs::exists(checker) || contains(checker, ".") || contains(checker, "/"));
    if (is_path) {
        problem.checkers = {{{.path = checker, .scripts_allowed = true}}};
    } else if (arguments.has("--checker")) {
        problem.comparator = *arguments.parsed("--checker", parse_comparator);
        problem.checkers.clear();
    }
    for (Test& test : problem.tests) {
        if (!arguments.has("--checker")) break;
        test.comparator.reset();
        if (!problem.interactor) test.referee_arguments.reset();
    }
    if (arguments.has("--checker") && !problem.interactor) problem.referee_arguments.clear();
    if (arguments.has("--interactor"))
        problem.interactor = {{.path = arguments.text("--interactor"), .scripts_allowed = true}};
    if (problem.interactor) problem.interactor->protocol = protocol.value_or(problem.interactor->protocol);
    for (RefereeSource& referee : problem.checkers) referee.protocol = protocol.value_or(referee.protocol);
}

}  // namespace

Options checker_options() {
    return {{"--checker", "C", join(comparator_names(), ", ") + ", or a checker program (default: tokens)"},
            {.name = "--protocol",
             .value = "NAME",
             .help = "How a checker or interactor is called (default: testlib)",
             .choices = {"testlib", "icpc"}}};
}

Options problem_options() {
    return Options{{"--time-limit", "T", "CPU time, such as 2, 1.5s or 500ms (default: the problem's, else 2 s)"},
                   {"--memory-limit", "M", "Such as 256 (MiB) or 1G (default: the problem's, else 512 MiB)"},
                   {"--output-limit", "M", "Default: the problem's, else 64 MiB or twice the answer"}} +
           checker_options() +
           Options{
               {"--interactor", "SOURCE", "The problem is interactive; with no checker program, this alone decides"},
               {.name = "--line-ends",
                .value = "KIND",
                .help = "How inputs reach the solution (default: lf)",
                .choices = {"lf", "crlf", "raw"}},
               {"--input-file", "NAME", "The solution reads this file, not standard input"},
               {"--output-file", "NAME", "The solution writes this file, not standard output"},
               {"--flags", "TEXT", "More compile flags for the solutions, such as --flags='-DLOCAL -I../lib'"}};
}

Options test_source_options() {
    return {{"--tests", "DIR", "A folder or zip file of tests (default: those beside the source)"},
            {"--problem", "PATH", "A problem of a set, or a contest package"},
            {"--with-tests", "DIR", "Use these tests in place of the problem's own"}};
}

Option sanitize_option_declaration() {
    return {"--sanitize", "", "Build C and C++ with AddressSanitizer and UBSan"};
}

Option generator_option_declaration() {
    return {"--gen", "SOURCE", "A program that prints an input for the seed that it is given"};
}

void apply_problem_options(const Arguments& arguments, Problem& problem) {
    Limits& limits = problem.limits;
    limits.time = arguments.parsed("--time-limit", parse_duration).value_or(limits.time);
    if (arguments.has("--time-limit")) problem.time_limit_is_inferred = false;
    if (const auto bare = to_number(arguments.text("--time-limit")); bare >= 200)
        problem.diagnostics.push_back(warning(fmt::format("the time limit is {} seconds", *bare),
                                              fmt::format("for milliseconds, write --time-limit {}ms", *bare)));
    limits.memory_bytes = arguments.parsed("--memory-limit", parse_bytes).value_or(limits.memory_bytes);
    limits.output_bytes = arguments.parsed("--output-limit", parse_bytes).value_or(limits.output_bytes);
    problem.input_file = arguments.parsed("--input-file", parse_stream_file).value_or(problem.input_file);
    problem.output_file = arguments.parsed("--output-file", parse_stream_file).value_or(problem.output_file);
    apply_checker(arguments, problem);
}

LineEnds line_ends_option(const Arguments& arguments) {
    const std::string kind = arguments.text("--line-ends");
    return kind == "crlf" ? LineEnds::crlf : kind == "raw" ? LineEnds::raw : LineEnds::lf;
}

void add_user_flags(const Arguments& arguments, ProgramSource& source) {
    add_flags(source, split_arguments(join(arguments.all("--flags"), " ")));
}

ProgramSource user_source(const Arguments& arguments, const fs::path& path) {
    ProgramSource source{path};
    add_user_flags(arguments, source);
    return source;
}

Generation generator_option(const Arguments& arguments, const std::string& default_arguments) {
    return {user_source(arguments, arguments.text("--gen")),
            split_arguments(arguments.text("--gen-args", default_arguments))};
}

Problem load_chosen_problem(const Arguments& arguments, const fs::path& source, Engine& engine) {
    arguments.allow_one_of({"--tests", "--problem"});
    Problem problem = arguments.has("--problem") ? load_single_problem(arguments.text("--problem"), engine.cache())
                      : arguments.has("--tests") ? load_test_folder(arguments.text("--tests"), engine.cache())
                                                 : load_tests_beside(source);
    if (arguments.has("--with-tests"))
        problem.replace_tests(load_test_folder(arguments.text("--with-tests"), engine.cache()).tests);
    settle_solutions(problem, engine.loader());
    apply_problem_options(arguments, problem);
    return problem;
}

std::string repeated_options(const Arguments& arguments) {
    std::string text;
    for (const Option& option :
         problem_options() + language_options() + Options{{"--isolation", "", ""}, {"--with-tests", "", ""}})
        for (const std::string& value : arguments.all(option.name))
            text += " " + option.name + (value.starts_with('-') ? "=" : " ") + shell_quote(value);
    return arguments.has("--sanitize") ? text + " --sanitize" : text;
}

}  // namespace gavel
