#include "model/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <cstring>

namespace gavel {
namespace {

std::string_view usual_cause(int signal) {
    switch (signal) {
        case SIGSEGV:
            return "invalid memory access: an index out of bounds, a bad pointer or a stack overflow";
        case SIGBUS:
            return "invalid memory access";
        case SIGFPE:
            return "arithmetic error, usually an integer division by zero";
        case SIGABRT:
            return "aborted: a failed assertion, an uncaught exception or a corrupted heap";
        case SIGILL:
        case SIGTRAP:
            return "illegal instruction, often a function that ends without returning a value";
        case SIGPIPE:
            return "wrote to a pipe that nobody reads";
        case SIGXFSZ:
            return "wrote too large a file";
        default:
            return "stopped by a signal";
    }
}

Verdict verdict_of(const CheckResult& check) {
    using enum CheckResult::Decision;
    return check.decision == accepted ? Verdict::AC
           : check.decision == wrong  ? Verdict::WA
           : check.decision == failed ? Verdict::JE
                                      : Verdict::PE;
}

std::optional<Verdict> failure_of_run(const Outcome& outcome, const Limits& limits) {
    const ProcessFacts& run = outcome.run;
    if (run.stopped_for == StopReason::cancelled) return Verdict::JE;
    if (run.memory_bytes > limits.memory_bytes || (outcome.heap_exhausted && !run.succeeded())) return Verdict::MLE;
    if (outcome.output_too_long) return Verdict::OLE;
    if (run.cpu > limits.time || run.stopped_for == StopReason::wall) return Verdict::TLE;
    return run.succeeded() ? std::nullopt : std::optional(Verdict::RE);
}

std::string explain_crash(const Outcome& outcome) {
    const std::string end =
        outcome.run.succeeded() ? "a thread ended with an uncaught exception" : describe_end(outcome.run);
    return outcome.cause.empty() ? end : end + ": " + outcome.cause;
}

std::string explain_timeout(const Outcome& outcome, const Limits& limits) {
    const ProcessFacts& run = outcome.run;
    if (run.cpu > limits.time)
        return fmt::format("{} {} of CPU time; the limit is {}",
                           run.stopped_for == StopReason::none ? "took" : "stopped after", format_duration(run.cpu),
                           format_duration(limits.time));
    // Only an interactive run has a check beside its failure.
    return fmt::format("still running after {} with only {} of CPU time: {}", format_duration(run.wall),
                       format_duration(run.cpu),
                       outcome.check ? "both sides are waiting; the solution must flush its output after each line"
                                     : "it sleeps or waits for something, unless this machine is overloaded");
}

}  // namespace

std::string verdict_name(Verdict verdict) {
    constexpr const char* names[] = {"AC", "WA", "PE", "TLE", "MLE", "OLE", "RE", "CE", "JE", "UNCHECKED", "SKIPPED"};
    return names[static_cast<int>(verdict)];
}

bool is_failure(Verdict verdict) {
    return verdict != Verdict::AC && verdict != Verdict::UNCHECKED && verdict != Verdict::SKIPPED;
}

Verdict verdict_of(const Outcome& outcome, const Limits& limits) {
    if (outcome.judge_error) return Verdict::JE;
    if (outcome.compile_error) return Verdict::CE;
    const Verdict checked = outcome.check ? verdict_of(*outcome.check) : Verdict::UNCHECKED;
    if (checked == Verdict::JE || (outcome.interactor_first && is_failure(checked))) return checked;
    if (const auto failure = failure_of_run(outcome, limits)) return *failure;
    // Contest sites accept a right output whatever became of a thread. A wrong one is the crash's doing.
    if (!outcome.thread_crashed || checked == Verdict::AC) return checked;
    return outcome.heap_exhausted ? Verdict::MLE : Verdict::RE;
}

bool ran_to_its_end(const Outcome& outcome, const Limits& limits) {
    return !failure_of_run(outcome, limits);
}

std::size_t first_error_line(const Strings& lines) {
    const Strings marks{
        ": error", "\nerror", ": fatal error", "Error: ", "Fatal: ", "undefined reference", "multiple definition"};
    // Indented lines quote the source, and Go starts with the package's name.
    const auto is_statement = [](const std::string& line) {
        return !line.empty() && !is_ascii_space(line[0]) && line[0] != '#';
    };
    const auto is_error = [&](const std::string& line) {
        return is_statement(line) && !contains(line, ": warning: ") && contains_any("\n" + line, marks);
    };
    auto found = std::ranges::find_if(lines, is_error);
    if (found == lines.end()) found = std::ranges::find_if(lines, is_statement);
    return found == lines.end() ? 0 : found - lines.begin();
}

std::string describe_end(const ProcessFacts& facts) {
    switch (facts.stopped_for) {
        case StopReason::cpu:
        case StopReason::wall:
            return "ran out of time after " + format_duration(facts.wall);
        case StopReason::memory:
            return "ran out of memory at " + format_bytes(facts.memory_bytes);
        case StopReason::output:
            return "wrote too much output";
        case StopReason::scratch:
            return "wrote too much to its scratch folder";
        case StopReason::tasks:
            return "started too many processes or threads";
        case StopReason::cancelled:
            return "was cancelled";
        case StopReason::none:
            break;
    }
    if (!facts.signal) return fmt::format("exited with status {}", facts.exit_code);
    const char* name = ::sigabbrev_np(facts.signal);
    return fmt::format("was killed by SIG{} ({})", name ? name : std::to_string(facts.signal),
                       usual_cause(facts.signal));
}

namespace {

std::string explain_verdict(const Outcome& outcome, const Limits& limits) {
    switch (verdict_of(outcome, limits)) {
        case Verdict::CE:
            return *outcome.compile_error;
        case Verdict::MLE:
            return outcome.run.memory_bytes > limits.memory_bytes
                       ? fmt::format("used {}; the limit is {}", format_bytes(outcome.run.memory_bytes),
                                     format_bytes(limits.memory_bytes))
                       : "ran out of heap under the limit of " + format_bytes(limits.memory_bytes);
        case Verdict::OLE:
            return limits.counts_all_output
                       ? "wrote more than the output limit, which counts standard error and files too"
                       : "wrote more than the output limit";
        case Verdict::TLE:
            return explain_timeout(outcome, limits);
        case Verdict::RE:
            return explain_crash(outcome);
        case Verdict::UNCHECKED:
            return "there is no answer to compare with";
        default:
            return outcome.judge_error.value_or(outcome.check ? outcome.check->message : describe_end(outcome.run));
    }
}

}  // namespace

std::string explain(const Outcome& outcome, const Limits& limits) {
    std::string text = explain_verdict(outcome, limits);
    const Verdict verdict = verdict_of(outcome, limits);
    if (outcome.run.was_refused_a_process && is_failure(verdict))
        text += "; it tried to start a process, which the sandbox refuses (threads work)";
    if (verdict == Verdict::RE && !limits.may_write_files &&
        contains_any(outcome.errors, {"Read-only file", "Permission denied"}))
        text += "; this problem does not allow writing files";
    return text;
}

}  // namespace gavel
