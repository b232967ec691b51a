// The table of commands, from which the parser, the help, the completions and the man page are made.
#include "cli/command.hpp"

#include "cli/publish.hpp"

namespace gavel {
namespace {

using Count = Option::Count;

Options operator+(Options first, const Options& second) {
    append(first, second);
    return first;
}

Option choice(std::string name, std::string value, std::string help, Strings choices) {
    return {std::move(name), std::move(value), std::move(help), Count::optional, std::move(choices)};
}

Options language_options() {
    return {{"--language", "NAME", "Use this language for its extensions, such as pypy for .py"},
            {"--languages", "FILE", "Add or change languages from this YAML file"}};
}

Options machine_options() {
    return Options{
               {.name = "--jobs", .value = "N", .help = "Runs at once (default: the usable cores)", .short_name = "-j"},
               choice("--isolation", "TIER", "How programs are confined (default: the strongest that works)",
                      {"auto", "namespaces", "landlock", "none"})} +
           language_options();
}

Options server_options() {
    return {{"--server", "URL", "The NATS server that joins clients and workers, such as tls://user@host:4222"},
            {"--password-file", "FILE", "The user's password (or set GAVEL_NATS_USER and GAVEL_NATS_PASSWORD)"},
            {"--token-file", "FILE", "The server's token (or set GAVEL_NATS_TOKEN)"},
            {"--creds", "FILE", "A NATS credentials file"},
            {"--tls-ca", "FILE", "Use TLS, and trust this authority"},
            {"--tls-cert", "FILE", "Use TLS, with this client certificate"},
            {"--tls-key", "FILE", "That certificate's key"},
            {"--insecure", "", "Allow a server beyond loopback without credentials or without TLS"}};
}

Option zip_encoding_option() {
    return {"--zip-encoding", "NAME", "How to read names in zip files that are not UTF-8, such as GBK or CP866"};
}

Options runtime_options(bool has_cluster = true) {
    Options server = server_options();
    for (Option& option : server)
        if (!has_cluster) option.help.clear();
    return machine_options() +
           Options{{"--prebuilt", "FILE", "Meson's list of sources that are already built"}, zip_encoding_option()} +
           server;
}

Options checker_options() {
    return {
        {"--checker", "C", join(comparator_names(), ", ") + ", or a checker program (default: tokens)"},
        choice("--protocol", "NAME", "How a checker or interactor is called (default: testlib)", {"testlib", "icpc"})};
}

Options limit_options() {
    return {{"--time-limit", "T", "CPU time, such as 2, 1.5s or 500ms (default: the problem's, else 2 s)"},
            {"--memory-limit", "M", "Such as 256 (MiB) or 1G (default: the problem's, else 512 MiB)"},
            {"--output-limit", "M", "Default: the problem's, else 64 MiB or twice the answer"}};
}

Option flags_option() {
    return {"--flags", "TEXT", "More compile flags for the solutions, such as --flags='-DLOCAL -I../lib'"};
}

Options solution_options() {
    return {choice("--line-ends", "KIND", "How inputs reach the solution (default: lf)", {"lf", "crlf", "raw"}),
            {"--input-file", "NAME", "The solution reads this file, not standard input"},
            {"--output-file", "NAME", "The solution writes this file, not standard output"},
            flags_option()};
}

Options problem_options() {
    return limit_options() + checker_options() +
           Options{
               {"--interactor", "SOURCE", "The problem is interactive; with no checker program, this alone decides"}} +
           solution_options();
}

}  // namespace

Options repeated_options() {
    return problem_options() + language_options() +
           Options{{"--isolation", "", ""}, {"--zip-encoding", "", ""}, {"--with-tests", "", ""}};
}

std::vector<Command> all_commands() {
    const Option spec{"--spec", "SPEC", "What a legal input is, such as 'n:1..100; a[n]:1..1e9', or @FILE"};
    const Option generator{"--gen", "SOURCE", "A program that prints an input for the seed that it is given"};
    const Option sanitize{"--sanitize", "", "Build C and C++ with AddressSanitizer and UBSan"};
    const Option history{"--history", "FILE",
                         "Default: .gavel/history.db in the problem set's root, else in the current folder"};
    const Options runtime = runtime_options(), problem = problem_options();
    const Options tests{{"--tests", "DIR", "A folder or zip file of tests (default: those beside the source)"},
                        {"--problem", "PATH", "A problem of a set, or a contest package"},
                        {"--with-tests", "DIR", "Use these tests in place of the problem's own"}};
    const Option only{"--only", "TEST", "Run only this test or folder of tests; may be repeated"};
    const Options judging = problem +
                            Options{only,
                                    {"--run-all", "", "Go on after a failed test"},
                                    {"--stop-early", "", "Skip the tests after a failed one"},
                                    sanitize} +
                            runtime;

    std::vector<Command> commands;
    const auto add = [&](Command command) {
        if (!command.summary.empty()) append(command.options, report_options(command.name));
        commands.push_back(std::move(command));
    };
    add({"judge", "Check that every solution of a problem set or package keeps its promise",
         "gavel judge testdata/prime-path --run-all",
         Options{{"PATH", "", "A problem set, a problem or a package (default: the current folder)", Count::any}} +
             judging,
         run_judge});
    add({"test", "Judge your files on a folder of tests or on a problem", "gavel test sol.cpp --tests tests.zip",
         Options{{"SOURCE", "", "A source, or a folder of submissions", Count::at_least_one},
                 {"--watch", "", "Run again whenever a source or a test changes"},
                 {.name = "--verbose",
                  .value = "",
                  .help = "Show the input, the output and standard error of every test",
                  .short_name = "-v"}} +
             tests + judging,
         run_test});
    add({"run", "Build a source and run it once, on what you type or on a file", "gavel run sol.cpp --input big.in",
         Options{{"SOURCE", "", "The solution", Count::required},
                 {"--input", "FILE", "Read this, and not standard input"},
                 {"--save", "", "Keep the input as a new test"},
                 tests[0],
                 tests[1],
                 sanitize} +
             limit_options() + solution_options() + runtime_options(false),
         run_run});
    add({"bundle", "Print a C or C++ source as one file, with its local headers in place",
         "gavel bundle sol.cpp --flags=-I../lib > submit.cpp",
         Options{{"SOURCE", "", "The solution", Count::required}, flags_option()} + machine_options(), run_bundle});
    add({"compare", "Compare an output with an answer", "gavel compare out.txt 1.ans --checker float:1e-6",
         Options{{"OUTPUT", "", "What the solution printed", Count::required},
                 {"ANSWER", "", "What was expected", Count::required},
                 {"--input", "FILE", "The test's input, for a checker program"}} +
             checker_options() + runtime,
         run_compare});
    add({"gen", "Write a problem's tests out, or make inputs from a spec",
         "gavel gen --spec 'n:2..1e5; tree(n)' --size max",
         Options{{"PROBLEM", "", "A problem of a set, or a contest package"},
                 spec,
                 {"--seed", "N", "Decides the inputs (default: 1)"},
                 choice("--size", "SIZE", "Default: random", {"small", "random", "max"}),
                 {"--count", "N", "How many inputs to make"},
                 {"--out", "DIR", "Where to write NAME.in and NAME.ans"}} +
             runtime,
         run_gen});
    add({"validate", "Check that inputs are legal", "gavel validate tests/*.in --spec 'n:1..100; a[n]:1..1e9'",
         Options{
             {"FILE", "", "An input, or a folder of tests", Count::at_least_one},
             spec,
             {"--problem", "PATH", "Use this problem's spec and validators"},
             {"--strict", "",
              "Also reject spaces at the end of a line, blank lines at the end, CRLF and a missing final newline"}} +
             runtime,
         run_validate});
    const Option statement{
        "--statement", "FILE",
        "As HTML, LaTeX, Markdown or text; - is standard input (default: a statement.* or problem.* nearby)"};
    add({"spec",
         "Infer an input spec from the samples and the statement",
         "gavel spec sol.cpp --statement statement.html",
         {{"SOURCE", "", "Its tests and its reading code are used (default: the tests in the current folder)",
           Count::any},
          tests[0],
          tests[1],
          statement,
          zip_encoding_option()},
         run_spec});
    const Options stress{
        {"SOURCE", "", "The solutions to try", Count::at_least_one},
        {"--ref", "SOURCE", "A solution that is trusted (default: the problem's reference, else none)"},
        spec,
        generator,
        {"--gen-args", "TEXT", "Its arguments, with {seed} filled in (default: the seed alone)"},
        {"--validator", "SOURCE",
         "Reads an input and exits 0 or 42 if it is legal; it filters a spec's inputs, and allows shrinking a "
         "generator's"},
        {"--slowest", "", "Search for the legal input that costs the solution most, and save it"},
        {"--problem", "PATH", "Use this problem's spec, generators, checker, limits and reference"},
        {"--tests", "DIR", "The samples to infer a spec from (default: those beside the source)"},
        statement,
        {"--seed", "N", "The same seed gives the same failure (default: a random one)"},
        {"--iterations", "N", "Stop after this many inputs"},
        {"--seconds", "S", "Stop after this long (default: 30, unless --iterations is given)"},
        {"--out", "DIR", "Where failing inputs are saved as tests (default: .gavel/failures)"},
        {"--keep", "", "Also save them among the problem's regressions"},
        sanitize};
    add({"stress", "Find the smallest input on which a solution fails", "gavel stress sol.cpp --ref brute.py",
         stress + problem + runtime, run_stress});
    const Options inputs{spec,
                         generator,
                         {"--gen-args", "TEXT", "Its arguments, with {seed} filled in, and {size} for --growth"},
                         {"--worst", "", "Time on the inputs that stress --slowest finds"}};
    const Options timing{choice("--metric", "NAME", "What is measured (default: cpu)", {"cpu", "instructions"}),
                         {"--threshold", "PERCENT", "The smallest change that counts (default: 3)"},
                         {"--seconds", "S", "The time for each comparison (default: 15, or what 14 pairs need)"},
                         {"--profile", "", "Name the functions that grew, or with one source those that cost most"},
                         only};
    const Options tracking{{"--save", "NAME", "Record the solutions as a baseline, and their times in the history"},
                           {"--baseline", "NAME", "Compare with a saved baseline, or with git:REV"},
                           history};
    const Options bench{
        {"--over", "A..B", "Record the solution as it was at A, and at each commit up to B that changes it"},
        {"--growth", "", "Time ever larger inputs, and predict the time of the largest"},
        {"--max-size", "N", "The largest legal size, for --growth (default: the spec's)"}};
    add({"bench", "Say whether a solution got slower", "gavel bench sol.cpp --tests tests --baseline git:HEAD",
         Options{{"SOURCE", "",
                  "With several and no --baseline, the first is the baseline (default: every accepted solution)",
                  Count::any}} +
             tests + inputs + tracking + timing + bench + problem + runtime_options(false),
         run_bench_command});
    add({"bisect", "Find the commit at which a solution got slower or wrong",
         "gavel bisect sol.cpp --good v1.0 --tests tests",
         Options{{"SOURCE", "", "The solution, as it is named now", Count::required},
                 {"--good", "REV", "A commit at which it was right and fast", Count::required},
                 {"--bad", "REV", "A later one (default: HEAD)"}} +
             tests + inputs + timing + problem + runtime_options(false),
         run_bisect});
    add({"verify", "Judge a library's test programs, each on the problem that it names",
         "gavel verify --problems ../library-checker-problems --baseline git:main",
         Options{{"PATH", "", "A test program, or a folder of them (default: the current folder)", Count::any},
                 {"--problems", "DIR", "Has a folder for each problem, at most three levels down; may be repeated"},
                 {"--since", "REV", "Judge only the programs that differ from this revision"},
                 {"--allow-missing", "", "A problem that is not on this machine is no error"},
                 sanitize} +
             tracking + timing + problem + runtime_options(false),
         run_verify});
    add({"mark", "Give each student of a class one mark, from the file that the course site gives",
         "gavel mark download.zip --tests tests --roster class.csv --csv marks.csv --feedback out",
         Options{
             {"CLASS", "", "A folder or zip file of the students' work, such as Moodle's or Canvas's", Count::required},
             {"--tests", "DIR", "A folder or zip file of tests"},
             tests[1],
             {"--roster", "FILE", "A CSV file with a column student, name or id"},
             {"--feedback", "DIR", "Write a file for each student here"}} +
             problem + runtime,
         run_mark});
    add({"batch", "Judge JSON Lines of submissions against JSON Lines of problems",
         "gavel batch submissions.jsonl --problems problems.jsonl --out results.jsonl --k 1,10",
         Options{{"SUBMISSIONS", "", "A record on each line, with id, problem, language and source", Count::required},
                 {"--problems", "PATH", "A record on each line, with id and tests or path; or a problem set",
                  Count::required},
                 {"--out", "FILE", "Results are appended here, and the ids that it has are skipped", Count::required},
                 {"--run-all", "", "Go on after a failed test"},
                 {"--k", "LIST", "The k of each pass@k, such as 1,10 (default: 1)"}} +
             runtime,
         run_batch});
    add({"serve", "Judge over HTTP, with Judge0's and SandboxFusion's routes too",
         "gavel serve --problems problems.jsonl",
         Options{{"--port", "N", "Default: 2358; 0 takes any free one"},
                 {"--host", "ADDRESS", "Default: 127.0.0.1; one that other machines reach needs a token"},
                 {"--token-file", "FILE", "Requests must bring the token that this holds"},
                 {"--problems", "PATH", "JSON Lines of problems, or a problem set, for /judge"}} +
             machine_options(),
         run_serve});
    add({"audit", "Look for holes in a problem's tests, checker and validators",
         "gavel audit testdata/prime-path --seconds 120 --keep",
         Options{{"PATH", "", "A problem set, a problem or a package (default: the current folder)", Count::any},
                 {"--seconds", "S", "The time to search each problem (default: 60)"},
                 {"--seed", "N", "Decides the mutants and the inputs (default: a random one)"},
                 {"--out", "DIR", "Where the findings' files are saved (default: .gavel/audit)"},
                 {"--keep", "", "Also add the legal inputs among them to the problem's tests"},
                 flags_option()} +
             limit_options() + runtime_options(false),
         run_audit});
    add({"export", "Write a problem as an ICPC package that needs no gavel",
         "gavel export testdata/prime-path --format icpc --out primepath.zip",
         Options{{"PROBLEM", "", "A problem of a set, or a contest package", Count::required},
                 {"--format", "NAME", "icpc is version 2025-09", Count::required, {"icpc", "icpc-legacy"}},
                 {"--out", "PATH", "A new folder, or a .zip file", Count::required}} +
             runtime_options(false),
         run_export});
    add({"history",
         "Show recorded timings, and where they changed",
         "gavel history solutions/prime-path",
         {{"PATH", "", "A solution, or a folder of them (default: all)", Count::any}, history},
         run_history});
    add({"new",
         "Add a small working problem to the set in this folder, or start a set",
         "gavel new two-sum",
         {{"NAME", "", "The problem's folder", Count::required}},
         run_new});
    add({"describe",
         "",
         "gavel describe bash",
         {{"FORM", "", "What to print", Count::required, {"bash", "zsh", "fish", "man"}}},
         run_describe});
    add({"listen",
         "Receive problems from the Competitive Companion browser extension",
         "gavel listen --dir ~/contests",
         {{"--port", "N", "Default: 10043"},
          {"--dir", "DIR", "Each problem becomes a new folder in it (default: the current folder)"},
          {"--template", "FILE", "Copied in as sol.EXT (default: ~/.config/gavel/template.*)"},
          {"--once", "", "Exit after one problem or contest"}},
         run_listen});
    add({"worker", "Run jobs for other machines", "gavel worker --server nats://127.0.0.1:4222",
         server_options() +
             Options{{"--name", "NAME", "What reports call this worker (default: the host's name and a suffix)"}} +
             machine_options(),
         run_worker_command});
    add({"doctor", "Show the languages and the isolation on this machine, and how to get the rest", "gavel doctor",
         language_options(), run_doctor});
    add({"precompile", "", "", Options{{"JOB", "", "", Count::any}} + machine_options(), run_precompile});
    return commands;
}

}  // namespace gavel
