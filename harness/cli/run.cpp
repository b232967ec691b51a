// Each command makes a request of its arguments, and calls the function that serves it.

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

#include "app/watch.hpp"
#include "base/files.hpp"
#include "cli/command.hpp"
#include "cli/publish.hpp"
#include "cli/terminal.hpp"
#include "report/renderers.hpp"
#include "sandbox/process.hpp"

namespace gavel {
namespace {

/// Quoted for a shell, each after a space.
std::string options_to_repeat(const Arguments& arguments) {
    std::string text;
    for (const Option& option : repeated_options())
        for (const std::string& value : arguments.all(option.name))
            text += " " + option.name + (value.starts_with('-') ? "=" : " ") + shell_quote(value);
    return arguments.has("--sanitize") ? text + " --sanitize" : text;
}

/// The option that leads `gavel test` to the problem's tests again.
std::string tests_option(const ProblemResult& problem, const Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    if (invocation.report.command == "judge") return " --problem " + shell_quote(problem.folder.text());
    for (const std::string option : {"--problem", "--tests"})
        if (arguments.has(option)) return " " + option + " " + shell_quote(arguments.text(option));
    const bool was_named_alone =
        problem.solutions.size() == 1 && contains(arguments.all("SOURCE"), problem.solutions.front().source.path());
    return was_named_alone ? "" : " --tests " + shell_quote(problem.folder.text());
}

void add_rerun_commands(const Invocation& invocation) {
    for (ProblemResult& problem : invocation.report.problems) {
        const std::string limit =
            problem.time_limit_is_inferred ? fmt::format(" --time-limit {}", to_seconds(problem.limits.time)) : "";
        const std::string options = tests_option(problem, invocation) + limit + options_to_repeat(invocation.arguments);
        for (SolutionResult& solution : problem.solutions) {
            if (!solution.first_failure || !solution.source.is_plain_path() || !is_file(solution.source.path()))
                continue;
            const std::string operand = solution.path.starts_with('-') ? "./" + solution.path : solution.path;
            solution.rerun_command = fmt::format("gavel test {}{} --only {}", shell_quote(operand), options,
                                                 shell_quote(problem.test_names[*solution.first_failure]));
        }
    }
}

Strings failed_tests(const Report& report) {
    Strings names;
    for (const ProblemResult& problem : report.problems)
        for (const SolutionResult& solution : problem.solutions)
            for (std::size_t i = 0; i < solution.tests.size(); ++i)
                if (is_failure(solution.tests[i].verdict)) names.push_back(problem.test_names[i]);
    return names;
}

void test_and_watch(TestRequest request, const Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    std::set<fs::path> reports;
    for (const std::string& path : report_paths(arguments)) reports.insert(full_path(path));
    WatchedFiles files(reports);
    for (const char* option : {"SOURCE", "--tests", "--problem", "--with-tests", "--languages"})
        for (const fs::path& path : arguments.paths(option)) files.add(path);
    request.watched = &files;
    repeat_on_changes(files, invocation.cancellation, [&](const Cancellation& outdated) {
        Report report = invocation.report;
        record_errors(report, [&] {
            const std::unique_ptr<Progress> progress = make_terminal_progress();
            const Invocation round{invocation.words, arguments, outdated, *progress, report};
            call_app(round, test_submissions, request);
            add_rerun_commands(round);
        });
        if (outdated.requested()) return;
        record_errors(report, [&] { print(STDERR_FILENO, style_of(STDERR_FILENO).colour ? "\x1b[H\x1b[2J" : "\n"); });
        publish(report, arguments);
        record_errors(report, [&] { print(STDERR_FILENO, "Watching for changes. Ctrl-C stops.\n"); });
        if (Strings failed = failed_tests(report); !failed.empty()) request.selection.first = std::move(failed);
    });
}

StatementChoice statement_choice(const Arguments& arguments) {
    if (!arguments.has("--statement")) return {};
    if (arguments.text("--statement") != "-") return fs::path(arguments.text("--statement"));
    std::string text(max_statement_bytes + 1, '\0');
    std::size_t size = 0;
    while (size < text.size()) {
        const ssize_t count = ::read(STDIN_FILENO, text.data() + size, text.size() - size);
        if (count < 0) throw_system_error("read the statement from standard input");
        if (count == 0) return decode_text(std::string_view(text).substr(0, size));
        size += count;
    }
    throw RequestError("the statement is larger than the limit of " + format_bytes(max_statement_bytes),
                       "give just the problem's text");
}

/// After one solution has passed its samples.
void offer_stress(const Invocation& invocation) {
    Report& report = invocation.report;
    if (exit_status(report) != 0 || report.problems.size() != 1 || report.problems[0].solutions.size() != 1) return;
    const SolutionResult& solution = report.problems[0].solutions[0];
    if (solution.verdict != Verdict::AC || invocation.arguments.has("--only") ||
        invocation.arguments.has("--with-tests"))
        return;
    report.next_command =
        fmt::format("gavel stress {}{}{}{}", shell_quote(solution.path),
                    invocation.arguments.has("--problem") ? "" : " --ref BRUTE_FORCE",
                    tests_option(report.problems[0], invocation), options_to_repeat(invocation.arguments));
}

}  // namespace

void precompile_in_background(const std::vector<PrecompileJob>& jobs, const Arguments& arguments) {
    for (const PrecompileJob& job : jobs) {
        Strings command{"/proc/self/exe", "precompile", "--isolation", arguments.text("--isolation", "auto"), "--"};
        append(command, {job.key, job.header, join(job.readable, "\n")});
        append(command, job.compiler);
        // Builds work without the header, only more slowly.
        Messages ignored;
        record_errors(ignored, [&] { Process(command, -1, -1, -1).wait(); });
    }
}

void run_judge(const Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    JudgeRequest request{.settings = run_settings(arguments, invocation.report.diagnostics),
                         .selection = test_selection(arguments)};
    if (arguments.has("PATH")) request.paths = arguments.paths("PATH");
    call_app(invocation, judge_problems, request);
    add_rerun_commands(invocation);
}

void run_test(const Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    const TestRequest request{submissions_option(arguments), problem_choice(arguments),
                              run_settings(arguments, invocation.report.diagnostics), test_selection(arguments)};
    invocation.report.verbose = request.selection.verbose;
    // A source that is missing is reported once, and not waited for.
    if (arguments.has("--watch") &&
        std::ranges::all_of(arguments.paths("SOURCE"), [](const fs::path& path) { return fs::exists(path); }))
        return test_and_watch(request, invocation);
    call_app(invocation, test_submissions, request);
    add_rerun_commands(invocation);
    offer_stress(invocation);
}

void run_run(const Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    if (standard_output_is_taken(arguments))
        throw RequestError("standard output is the solution's", "give --json a file");
    RunOnceRequest request{submissions_option(arguments).front(),
                           problem_choice(arguments),
                           run_settings(arguments, invocation.report.diagnostics),
                           STDIN_FILENO,
                           STDOUT_FILENO,
                           STDERR_FILENO,
                           arguments.has("--save")};
    if (arguments.text("--input", "-") != "-") request.input = fs::path(arguments.text("--input"));
    call_app(invocation, run_once, request);
}

void run_bundle(const Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    call_app(invocation, bundle_submission,
             BundleRequest{submissions_option(arguments).front(),
                           run_settings(arguments, invocation.report.diagnostics).flags});
    invocation.progress.begin("", 0);
    if (invocation.report.bundle && !standard_output_is_taken(arguments))
        print(STDOUT_FILENO, invocation.report.bundle->text);
}

void run_compare(const Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    call_app(invocation, compare_files,
             CompareRequest{arguments.text("OUTPUT"), arguments.text("ANSWER"), arguments.last("--input"),
                            problem_overrides(arguments)});
}

void run_gen(const Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    for (const char* option : {"--spec", "--seed", "--size", "--count"}) arguments.allow_one_of({"PROBLEM", option});
    if (arguments.has("PROBLEM")) {
        if (!arguments.has("--out")) throw RequestError("there is no place for the tests", "add --out DIR");
        return call_app(invocation, write_tests, WriteTestsRequest{arguments.text("PROBLEM"), arguments.text("--out")});
    }
    if (!arguments.has("--spec"))
        throw RequestError("there is nothing to make inputs from", "name a problem, or give --spec");
    const WriteInputsRequest request{spec_option(arguments), arguments.text("--out"),
                                     arguments.parsed("--size", parse_input_size).value_or(InputSize::random),
                                     static_cast<std::uint64_t>(arguments.integer("--seed", 0, INT64_MAX).value_or(1)),
                                     arguments.integer("--count", 1, 1'000'000).value_or(1)};
    if (arguments.has("--out")) return call_app(invocation, write_inputs, request);
    if (request.count > 1 || standard_output_is_taken(arguments))
        throw RequestError("standard output has room for just one input", "add --out DIR");
    print(STDOUT_FILENO, generate_input(request.spec, request.seed, request.size));
}

void run_validate(const Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    arguments.allow_one_of({"--spec", "--problem"});
    if (!arguments.has("--spec") && !arguments.has("--problem"))
        throw RequestError("there is nothing to validate against", "give --spec or --problem");
    ValidateRequest request{arguments.paths("FILE"), fs::path(arguments.text("--problem")), arguments.has("--strict")};
    if (arguments.has("--spec")) request.rules = spec_option(arguments);
    call_app(invocation, validate_files, request);
}

void run_spec(const Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    call_app(invocation, infer_input_spec,
             InferRequest{submissions_option(arguments), problem_choice(arguments), statement_choice(arguments)});
    if (invocation.report.spec) print(STDERR_FILENO, render_guesses(*invocation.report.spec, style_of(STDERR_FILENO)));
}

void run_stress(const Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    arguments.allow_one_of({"--spec", "--gen", "--tests"});
    if (arguments.has("--keep") && !arguments.has("--problem"))
        throw RequestError("--keep needs a problem to keep the failures in", "add --problem");
    StressRequest request{.submissions = submissions_option(arguments),
                          .inputs = input_choice(arguments),
                          .problem = problem_choice(arguments),
                          .statement = statement_choice(arguments),
                          .reference = arguments.last("--ref"),
                          .validator = arguments.last("--validator"),
                          .settings = run_settings(arguments, invocation.report.diagnostics),
                          .keep = arguments.has("--keep")};
    StressOptions& options = request.options;
    options.seed = seed_option(arguments);
    if (arguments.has("--iterations") || arguments.has("--seconds"))
        options.budget = {arguments.integer("--iterations", 1, INT64_MAX),
                          arguments.parsed("--seconds", parse_duration)};
    options.out = arguments.text("--out", options.out);
    options.slowest = arguments.has("--slowest");
    call_app(invocation, stress_test, request);
    if (!invocation.report.stress) return;
    const std::string tests = arguments.has("--problem")
                                  ? "--problem " + shell_quote(arguments.text("--problem")) + " --with-tests"
                                  : "--tests";
    for (StressFailure& failure : invocation.report.stress->failures)
        if (!failure.input_file.empty())
            failure.rerun_command = fmt::format("gavel test {} {} {}{}{}", shell_quote(failure.path), tests,
                                                shell_quote(options.out.native()), options_to_repeat(arguments),
                                                failure.needs_sanitizers ? " --sanitize" : "");
}

void run_audit(const Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    AuditRequest request{.settings = run_settings(arguments, invocation.report.diagnostics),
                         .keep = arguments.has("--keep")};
    if (arguments.has("PATH")) request.paths = arguments.paths("PATH");
    request.options = {seed_option(arguments),
                       arguments.parsed("--seconds", parse_duration).value_or(request.options.time),
                       arguments.text("--out", request.options.out)};
    call_app(invocation, audit_problems, request);
}

void run_export(const Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    call_app(
        invocation, export_problem,
        ExportRequest{arguments.text("PROBLEM"), arguments.text("--out"), arguments.text("--format") == "icpc-legacy"});
}

void run_mark(const Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    if (!arguments.has("--tests") && !arguments.has("--problem"))
        throw RequestError("there is nothing to mark with", "give --tests or --problem");
    const fs::path feedback = arguments.text("--feedback");
    if (arguments.has("--feedback")) require_writable(feedback / "student.txt");
    for (const char* option : {"CLASS", "--tests", "--problem"})
        if (arguments.has("--feedback") && arguments.has(option) &&
            full_path(feedback) == full_path(arguments.text(option)))
            throw RequestError("feedback here could replace other files", "give --feedback a folder of its own",
                               feedback);
    MarkRequest request{arguments.text("CLASS"),
                        problem_choice(arguments),
                        run_settings(arguments, invocation.report.diagnostics),
                        arguments.last("--roster"),
                        arguments.paths("--feedback"),
                        arguments.has("--html")};
    for (const std::string& path : report_paths(arguments)) request.own_files.emplace_back(path);
    call_app(invocation, mark_class, request);
    Report& report = invocation.report;
    if (!report.marks || !arguments.has("--feedback")) return;
    const std::vector<NamedBlob> files = render_feedback(*report.marks, report.problems.front());
    for (const NamedBlob& file : files) write_file_atomically(feedback / file.name, *file.content.open());
    report.remarks.push_back(
        fmt::format("Wrote feedback for {} to {}.", count_of(files.size(), "student"), feedback.native()));
}

void run_batch(const Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    BatchRequest request{arguments.text("SUBMISSIONS"),
                         arguments.text("--problems"),
                         arguments.text("--out"),
                         arguments.has("--run-all"),
                         {}};
    for (const std::string& k : split(arguments.text("--k", "1"), ',')) {
        if (to_integer(trim(k)).value_or(0) < 1)
            throw RequestError("--k takes positive integers", "write it as --k 1,10");
        request.ks.push_back(*to_integer(trim(k)));
    }
    call_app(invocation, judge_batch, request);
}

void run_history(const Invocation& invocation) {
    call_app(invocation, show_history,
             HistoryRequest{invocation.arguments.paths("PATH"), invocation.arguments.last("--history")});
}

void run_new(const Invocation& invocation) {
    call_app(invocation, create_problem, invocation.arguments.text("NAME"));
}

void run_worker_command(const Invocation& invocation) {
    RuntimeConfig config = runtime_config(invocation.arguments);
    if (!config.server) throw RequestError("a worker needs a server", "add --server nats://HOST:4222");
    const WorkerRequest request{*config.server, invocation.arguments.last("--name"), drain_on_sigterm()};
    config.server.reset();
    Runtime runtime(config);
    invocation.report.add(run_worker(request, {runtime, invocation.cancellation, invocation.progress}));
}

void run_doctor(const Invocation& invocation) {
    Runtime runtime(runtime_config(invocation.arguments));
    invocation.report.add(check_machine({runtime, invocation.cancellation, invocation.progress}));
}

void run_precompile(const Invocation& invocation) {
    const Strings words = invocation.arguments.all("JOB");
    if (words.size() < 4) throw RequestError("this command is for gavel's own use");
    if (::daemon(1, 1) != 0) throw_system_error("go into the background");
    // The handler serves only the process that installed it.
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, SIG_DFL);
    ::setpriority(PRIO_PROCESS, 0, 19);
    // Before Linux 5.11 the caller's descriptors get this far, and one may be a pipe that somebody waits on.
    ::closefrom(STDERR_FILENO + 1);
    const Cancellation never;
    call_app({invocation.words, invocation.arguments, never, invocation.progress, invocation.report}, precompile_header,
             PrecompileJob{words[0], words[1], {words.begin() + 3, words.end()}, split_lines(words[2])});
}

}  // namespace gavel
