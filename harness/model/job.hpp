#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/blob.hpp"
#include "base/decoding.hpp"
#include "base/process_facts.hpp"
#include "base/units.hpp"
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

/// One piece of work for an Executor: build a program, run it once, and check its output. Plain data.
struct Job {
    ProgramPtr program;
    bool build_only = false;
    Strings arguments{};
    Limits limits{};
    /// A tool may start other processes. A solution may not.
    bool is_tool = false;

    Blob input{};
    LineEnds line_ends = LineEnds::raw;
    /// Files in the run's folder that stand in for the standard streams, if not empty.
    std::string input_file{};
    std::string output_file{};
    /// Put in the run's folder.
    std::vector<NamedBlob> files{};

    /// The program's own data files are put there too.
    bool with_program_files = false;
    /// Checks this, and runs no program.
    std::optional<Blob> given_output{};
    std::optional<Blob> answer{};
    /// Whether the answer is used byte for byte, and not decoded.
    bool raw_answer = false;
    Comparator comparator{};
    /// Each must accept. With none and no interactor, the comparator decides.
    std::vector<Referee> checkers{};
    std::optional<Referee> interactor{};
    int max_passes = 1;

    bool keep_output = false;
    /// Returns the files that the run left in its folder.
    bool keep_files = false;
    /// Takes excerpts even if the output is accepted.
    bool show_always = false;
    /// Passes an interaction through the judge to record it, which slows it.
    bool record_dialogue = false;
    bool count_instructions = false;
    /// Keeps standard error and standard output together, whatever the exit status.
    bool keep_errors = false;
    /// The program is a fork server. The times are then rough, and a failure must be confirmed without one.
    bool warm = false;
};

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
    /// The machine that ran the job. Empty for this one.
    std::string worker{};
};

}  // namespace gavel
