#include "base/files.hpp"
#include "cli/judging.hpp"
#include "cli/problem_options.hpp"
#include "cli/submissions.hpp"
#include "cli/watch.hpp"

namespace gavel {
namespace {

std::string where_the_tests_are(const Arguments& arguments, const Problem& problem) {
    for (const std::string option : {"--problem", "--tests"})
        if (arguments.has(option)) return " " + option + " " + shell_quote(arguments.text(option));
    const Strings sources = arguments.all("SOURCE");
    return sources.size() == 1 && is_file(sources.front()) ? "" : " --tests " + shell_quote(shown_path(problem.folder));
}

void test_sources(const Arguments& arguments, Engine& engine, const Invocation& invocation, WatchedFiles* watched,
                  const Strings& first, Report& report) {
    Problem problem = load_chosen_problem(arguments, arguments.all("SOURCE").front(), engine);
    Submissions submissions = collect_submissions(arguments, problem, engine.loader());
    problem.solutions = std::move(submissions.solutions);
    append(problem.diagnostics, submissions.warnings);
    JudgeOptions options = read_judge_options(arguments, false);
    options.first = first;
    if (watched) watched->add(problem, engine.loader());
    judge_into_report(problem, options, where_the_tests_are(arguments, problem), engine, invocation, report);
}

/// With no option, sources in different folders each have their own tests.
std::vector<Strings> sources_by_tests(const Arguments& arguments) {
    if (arguments.has("--tests") || arguments.has("--problem")) return {arguments.all("SOURCE")};
    std::map<fs::path, Strings> by_folder;
    for (const std::string& source : arguments.all("SOURCE")) {
        const fs::path folder = is_folder(source) ? full_path(source) : full_path(source).parent_path();
        by_folder[is_folder(folder / ".cph") ? full_path(source) : folder].push_back(source);
    }
    std::vector<Strings> groups;
    groups.reserve(by_folder.size());
    for (auto& [folder, sources] : by_folder) groups.push_back(std::move(sources));
    return groups;
}

void test_once(const Invocation& invocation, WatchedFiles* watched, const Strings& first, Report& report) {
    require_sources(invocation.arguments.all("SOURCE"));
    Engine engine(invocation, report);
    for (Strings& sources : sources_by_tests(invocation.arguments)) {
        Arguments arguments = invocation.arguments;
        arguments.set("SOURCE", std::move(sources));
        test_sources(arguments, engine, invocation, watched, first, report);
    }
}

void run(const Invocation& invocation, Report& report) {
    if (!invocation.arguments.has("--watch")) return test_once(invocation, nullptr, {}, report);
    require_sources(invocation.arguments.all("SOURCE"));
    report.is_published = true;
    watch(invocation, report.command,
          [](const Invocation& round, WatchedFiles& files, const Strings& first, Report& result) {
              test_once(round, &files, first, result);
          });
}

}  // namespace

Command test_command() {
    return {"test", "Judge your files on a folder of tests or on a problem",
            "gavel test class/ --tests tests.zip --csv marks.csv",
            Options{{"SOURCE", "", "A source, or a folder of submissions", Option::Count::at_least_one},
                    {"--watch", "", "Run again whenever a source or a test changes"}} +
                test_source_options() + judging_options(),
            run};
}

}  // namespace gavel
