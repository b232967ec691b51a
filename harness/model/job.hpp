#pragma once

#include <variant>

#include "base/decoding.hpp"
#include "base/process_facts.hpp"
#include "model/comparison.hpp"
#include "model/program.hpp"

namespace gavel {

/// A timeout up to this multiple of the limit may be the machine's doing.
constexpr double close_factor = 1.3;

struct Limits {
    Duration time = std::chrono::seconds(2);
    std::uint64_t memory_bytes = 512 * mib;
    /// Zero means 64 MiB or twice the answer, whichever is larger.
    std::uint64_t output_bytes = 0;

    /// A run may go on to this multiple of the time, to tell a near miss from a hopeless one.
    double overrun = close_factor;
    /// Standard error and the files that the program writes count as output too.
    bool counts_all_output = false;
    bool may_write_files = true;

    Duration wall_time() const { return 2 * time + std::chrono::seconds(1); }
};

/// For generators, validators, checkers and interactors.
constexpr Limits tool_limits{std::chrono::seconds(60), 4 * gib, 2 * gib};

/// `icpc_static` is for a static validator, which looks at a submission's files and not at any output.
enum class Protocol { testlib, icpc, icpc_static };

/// A checker or an interactor, and how it is called.
struct Referee {
    ProgramPtr program;
    Protocol protocol = Protocol::testlib;
    Strings arguments{};
    /// Whether it may give points.
    bool scored = false;
    Limits limits = tool_limits;
};

/// A program, and what one run of it gets.
struct ProgramRun {
    ProgramPtr program;
    Strings arguments{};
    Limits limits = tool_limits;
    /// Put in the run's folder.
    std::vector<NamedBlob> files{};
    /// The program's own data files are put there too.
    bool sees_own_files = false;
};

/// What an output is judged against.
struct TestData {
    Blob input{};
    LineEnds line_ends = LineEnds::raw;
    std::optional<Blob> answer{};
    /// Whether the answer is used byte for byte, and not decoded.
    bool raw_answer = false;
};

/// Compiles a program. Every other job does so too if it must.
struct BuildJob {
    ProgramPtr program;
    /// Many like it will follow, so a header that it misses is precompiled first.
    bool is_one_of_many = false;
};

/// Runs a generator, a validator or a scorer. Unlike a solution, it may start other processes.
struct ToolJob {
    /// `messages` is standard error and standard output together, whatever the exit status.
    enum class Keep { output, files, messages };

    ProgramRun run;
    Keep keep = Keep::output;
    Blob input{};
    LineEnds line_ends = LineEnds::raw;
};

/// Runs a solution on a test, and checks its output.
struct TestJob {
    /// Instructions are counted by the processor where it can, and else by valgrind. A profiled run is not checked, and
    /// is cut short at its time limit.
    enum class Measure { time, instructions, instructions_by_valgrind, profile };
    /// Recording a `dialogue` passes it through the judge, which slows it. That keeps the evidence too.
    enum class Keep { nothing, evidence_of_failure, evidence, dialogue, output };

    ProgramRun run;
    TestData data{};
    Keep keep = Keep::evidence_of_failure;
    /// Files in the run's folder that stand in for the standard streams, if not empty.
    std::string input_file{};
    std::string output_file{};
    Comparator comparator{};
    /// Each must accept. With none and no interactor, the comparator decides.
    std::vector<Referee> checkers{};
    std::optional<Referee> interactor{};
    int max_passes = 1;
    Measure measure = Measure::time;
    /// Its evidence has as much of each text as a person could read.
    bool shows_in_full = false;
};

/// Runs a solution with its output and its standard error passed on as they come, and checks nothing. It names this
/// process's descriptors, so it never goes to another machine.
struct AttachedJob {
    TestJob test;
    /// If not -1, the input goes on with what can be read here, and the wall clock starts only at its end. The
    /// outcome's `output` is then all that the solution was given.
    int typed_input = -1;
    int output = -1;
    int errors = -1;
};

/// Runs a solution, checks nothing, and keeps its output and its standard error however it ends.
struct CaptureJob {
    TestJob test;
    Duration wall_time{};
    /// Standard error goes into the output.
    bool merges_errors = false;
    /// The files to bring back from its folder, up to its output limit in all.
    Strings wanted_files{};
};

/// Shows a checker an output that exists already, or a static validator some files.
struct CheckJob {
    Referee checker;
    TestData data{};
    Blob output{};
    std::vector<NamedBlob> files{};
};

/// Precompiles a header into the cache. It names this machine's files, so it never goes to another.
struct PrecompileJob {
    std::string key;
    std::string header;
    /// The compiler and its flags.
    Strings compiler;
    /// What the compiler must be able to read.
    Strings readable;
};

/// One piece of work for an Executor. It is plain data.
using Job = std::variant<BuildJob, ToolJob, TestJob, CheckJob, PrecompileJob, AttachedJob, CaptureJob>;

/// A short piece of a text.
struct Excerpt {
    /// Raw bytes: not necessarily valid UTF-8, nor printable.
    std::string text;
    /// The line that `text` starts in.
    std::uint64_t first_line = 1;
    /// The first difference, as an offset in `text`. It is the size of `text` if the whole text ends there.
    std::optional<std::size_t> mark{};
    bool cut_before = false;
    bool cut_after = false;
};

/// What a person needs to see of a run that did not pass.
struct Evidence {
    Excerpt input;
    Excerpt output;
    std::optional<Excerpt> answer{};
    /// The end of standard error.
    std::string errors{};
    /// Lines that start with "> " are the solution's, and with "< " the interactor's.
    std::string dialogue{};
    std::string hint{};
    /// The output and the answer then mean little to a person.
    bool interactive = false;
};

struct SourcePlace {
    std::string function;
    /// A file of the program's is "src/" and its name. Empty if it is not known.
    std::string file{};
    int line = 0;
};

/// What a profiler found spent at one place: there itself, or in the routine that is called from there.
struct ProfileCost {
    /// The profiler's names for the routine that the place is in, and for the one that it calls, if any.
    std::string routine;
    std::string callee;
    /// Instructions, or milliseconds.
    double cost = 0;
    /// The routine's place, then those of the functions that were inlined into it.
    std::vector<SourcePlace> places{};
};

/// The facts of a job. What they mean is for `verdict_of` to say.
struct Outcome {
    /// The judge's own failure. Nothing else holds then.
    std::optional<std::string> judge_error{};
    /// That failure is this machine's, such as a full disk, and would meet other jobs too.
    bool machine_is_unfit = false;
    /// The compiler's output, if the program did not compile.
    std::optional<std::string> compile_error{};
    ProcessFacts run{};
    /// The start and the end of standard error, unless the run succeeded.
    std::string errors{};
    /// The line of it that says why the run failed, if any does.
    std::string cause{};
    /// A thread ended with an uncaught exception, though the process exited with status 0.
    bool thread_crashed = false;
    bool heap_exhausted = false;
    bool output_too_long = false;
    /// Absent if there was nothing to check against, or if the run failed and was not interactive.
    std::optional<CheckResult> check{};
    /// The interactor reached its decision without the solution's end having a part in it.
    bool interactor_first = false;
    std::shared_ptr<const Evidence> evidence{};
    Blob output{};
    std::vector<NamedBlob> files{};
    /// From a traced fork server: a counter for each branch and for each way that a comparison came near to equal, by
    /// hash.
    std::string coverage{};
    std::vector<ProfileCost> profile{};
    /// For a build that succeeded, what the compiler said.
    std::string warnings{};
    /// The machine that ran the job. Empty for this one.
    std::string worker{};
};

}  // namespace gavel
