#include "base/files.hpp"
#include "cli/failures.hpp"
#include "cli/judging.hpp"
#include "cli/problem_options.hpp"
#include "formats/load.hpp"
#include "judge/prepare.hpp"

namespace gavel {
namespace {

void judge_folder(const fs::path& folder, Engine& engine, const Invocation& invocation, Report& report) {
    const Arguments& arguments = invocation.arguments;
    Problem problem = load_problem(folder);
    for (Solution& solution : problem.solutions) add_user_flags(arguments, solution.source);
    settle_solutions(problem, engine.loader());
    apply_problem_options(arguments, problem);
    if (problem.solutions.empty())
        throw Error("this problem has no solutions",
                    "add one, such as solutions/" + problem.name + "/accepted/solution.cpp", shown_path(folder));
    JudgeOptions options = read_judge_options(arguments, true);
    options.assess_strength = !arguments.has("--only");
    options.probe_strength = !arguments.has("--stop-early");
    judge_into_report(problem, options, " --problem " + shell_quote(shown_path(folder)), engine, invocation, report);
}

void run(const Invocation& invocation, Report& report) {
    Engine engine(invocation, report);
    std::vector<fs::path> folders;
    for (const std::string& path : invocation.arguments.has("PATH") ? invocation.arguments.all("PATH") : Strings{"."})
        for (fs::path& folder : find_problems(path, engine.cache())) folders.push_back(std::move(folder));
    engine.executor();
    // A broken problem does not keep the others from being judged.
    for (const fs::path& folder : folders)
        if (!invocation.cancellation.requested())
            record_failures(report, [&] { judge_folder(folder, engine, invocation, report); });
}

}  // namespace

Command judge_command() {
    return {"judge", "Check that every solution of a problem set or package keeps its promise",
            "gavel judge testdata/prime-path --run-all",
            Options{{"PATH", "", "A problem set, a problem or a package (default: the current folder)",
                     Option::Count::any}} +
                judging_options(),
            run};
}

}  // namespace gavel
