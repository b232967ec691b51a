#pragma once

#include <variant>

#include "audit/audit.hpp"
#include "cluster/server_options.hpp"
#include "model/problem.hpp"
#include "perf/bisect.hpp"
#include "perf/timing.hpp"
#include "spec/spec.hpp"
#include "stress/stress.hpp"

namespace gavel {

/// What a request changes of a problem's definition.
struct ProblemOverrides {
    std::optional<Duration> time_limit{};
    std::optional<std::uint64_t> memory_limit{};
    std::optional<std::uint64_t> output_limit{};
    /// A comparator, or a checker program.
    std::optional<std::variant<Comparator, fs::path>> checker{};
    std::optional<fs::path> interactor{};
    std::optional<Protocol> protocol{};
    std::optional<std::string> input_file{};
    std::optional<std::string> output_file{};
};

/// How solutions are built and run.
struct RunSettings {
    ProblemOverrides overrides{};
    LineEnds line_ends = LineEnds::lf;
    /// More compile flags for the programs that the request names.
    Strings flags{};
    bool sanitize = false;
};

/// Where the problem is. With `beside_source`, it is made of the tests that lie beside the first submission.
struct ProblemChoice {
    enum class Kind { beside_source, problem, folder_of_tests };

    Kind kind = Kind::beside_source;
    fs::path path{};
    /// A folder of tests to use in place of the problem's own.
    std::optional<fs::path> other_tests{};
};

/// Where new inputs come from: the problem's own spec and generators, another spec, or another generator.
using InputChoice = std::variant<std::monostate, Spec, Generation>;

/// Which tests run, and what is kept of them.
struct TestSelection {
    /// Names of tests, or of folders of them. Empty means all.
    Strings only{};
    /// Skips what cannot change a verdict, a score or a promise. By default `judge` does, but for a second test that
    /// catches each wrong solution.
    std::optional<bool> stop_early{};
    /// The names of tests to run ahead of the others.
    Strings first{};
    /// Keeps the start of each test's input in the result.
    bool keep_inputs = false;
    /// Keeps the evidence of every test, in full.
    bool verbose = false;
};

struct JudgeRequest {
    /// Problem sets, problems or packages.
    std::vector<fs::path> paths{"."};
    RunSettings settings{};
    TestSelection selection{};
};

class WatchedFiles;

struct TestRequest {
    /// One whose path is a folder stands for every submission in it, at any depth.
    std::vector<Submission> submissions;
    ProblemChoice problem{};
    RunSettings settings{};
    TestSelection selection{};
    /// If set, it is told of every file that the run depends on.
    WatchedFiles* watched = nullptr;
};

struct RunOnceRequest {
    Submission submission;
    /// Gives the limits and the flags. It need have no tests.
    ProblemChoice problem{};
    RunSettings settings{};
    /// A file, or else a descriptor to read.
    std::variant<fs::path, int> input;
    /// Where the solution's streams go.
    int output = -1;
    int errors = -1;
    /// Keeps the input as a new test.
    bool save = false;
};

struct BundleRequest {
    Submission submission;
    Strings flags{};
};

/// The statement that lies near the sources or the tests, one in a file, or the text of one.
using StatementChoice = std::variant<std::monostate, fs::path, std::string>;

struct InferRequest {
    /// May be empty.
    std::vector<Submission> submissions{};
    ProblemChoice problem{};
    StatementChoice statement{};
};

struct StressRequest {
    std::vector<Submission> submissions;
    InputChoice inputs{};
    /// Gives the checker, the limits, the reference and the rules for inputs. If nothing says how to make inputs, a
    /// spec is inferred from its tests. The tests beside the source are looked for only then.
    ProblemChoice problem{};
    StatementChoice statement{};
    std::optional<fs::path> reference{};
    std::optional<fs::path> validator{};
    RunSettings settings{};
    StressOptions options = StressOptions();
    /// Also saves the failures among the problem's regressions.
    bool keep = false;
};

/// What is timed, and on which tests.
struct TimedPrograms {
    /// If there are none, the accepted solutions of every problem at the chosen path.
    std::vector<Submission> submissions{};
    ProblemChoice problem{};
    InputChoice inputs{};
    RunSettings settings{};
    /// The tests are the inputs that cost each solution most.
    bool on_worst_inputs = false;
    /// Names of tests, or of folders of them. Empty means all.
    Strings only{};
};

/// What solutions are compared with, and what is kept of their times.
struct Tracking {
    TimingOptions timing{};
    /// A saved name, or "git:" and a revision. Without one, the first of several submissions is the baseline.
    std::optional<std::string> baseline{};
    /// The name to record the solutions and their times under.
    std::optional<std::string> save{};
    std::optional<fs::path> history{};
    bool profiles = false;
};

struct BenchRequest {
    TimedPrograms programs;
    Tracking tracking{};
    /// Two revisions. If set, the solutions are recorded as they were at the first, and at each change up to the
    /// second.
    std::optional<std::pair<std::string, std::string>> over{};
};

struct BisectRequest {
    /// Just one.
    TimedPrograms programs;
    BisectOptions options;
};

struct VerifyRequest {
    /// Test programs, or folders of them.
    std::vector<fs::path> paths{"."};
    std::vector<fs::path> problem_folders{};
    /// Only the programs that differ from this revision are judged, as with a baseline from git.
    std::optional<std::string> since{};
    bool allows_missing = false;
    RunSettings settings{};
    Strings only{};
    Tracking tracking{};
};

struct GrowthRequest {
    /// A generator's arguments must hold "{size}".
    TimedPrograms programs;
    /// A generator needs it. For a spec, it is by default the largest legal size.
    std::optional<std::int64_t> max_size{};
};

struct HistoryRequest {
    /// Solutions, or folders of them. Empty means all.
    std::vector<fs::path> paths{};
    std::optional<fs::path> history{};
};

struct CompareRequest {
    fs::path output;
    fs::path answer;
    /// For a checker program.
    std::optional<fs::path> input{};
    /// Only its checker and its protocol count.
    ProblemOverrides overrides{};
};

struct WriteTestsRequest {
    fs::path problem;
    fs::path out;
};

struct BatchRequest {
    /// Three files of JSON Lines. The problems may also be a problem set, or a folder of packages.
    fs::path submissions;
    fs::path problems;
    fs::path out;
    bool runs_all = false;
    /// For pass@k.
    std::vector<std::size_t> ks{1};
};

struct MarkRequest {
    /// A folder or a zip file of the class's work.
    fs::path work;
    ProblemChoice problem;
    RunSettings settings{};
    std::optional<fs::path> roster{};
    /// Files and folders that are no student's, though they may lie among the work.
    std::vector<fs::path> own_files{};
    /// Keeps the start of each test's input in the result.
    bool keeps_inputs = false;
};

struct ExportRequest {
    fs::path problem;
    fs::path out;
    /// If not, the format is 2025-09.
    bool is_legacy = false;
};

struct AuditRequest {
    /// Problem sets, problems or packages.
    std::vector<fs::path> paths{"."};
    RunSettings settings{};
    AuditOptions options = AuditOptions();
    /// Adds the legal inputs of the findings to the problems' tests.
    bool keep = false;
};

struct WriteInputsRequest {
    Spec spec;
    fs::path out;
    InputSize size = InputSize::random;
    std::uint64_t seed = 1;
    std::int64_t count = 1;
};

struct ValidateRequest {
    /// Inputs, or folders of tests.
    std::vector<fs::path> paths;
    /// A spec, or the path of a problem.
    std::variant<Spec, fs::path> rules;
    /// Loose white space is not legal either.
    bool is_strict = false;
};

/// A problem as the Competitive Companion browser extension sends it.
struct ReceiveRequest {
    std::string body;
    /// The problem becomes a new folder in it.
    fs::path parent;
    /// Put beside its tests.
    std::optional<NamedBlob> starter{};
};

struct WorkerRequest {
    ServerOptions server;
    /// By default, the host's name and a suffix.
    std::optional<std::string> name{};
    /// When this is requested, the worker finishes the jobs in hand and returns.
    const Cancellation& drain;
};

}  // namespace gavel
