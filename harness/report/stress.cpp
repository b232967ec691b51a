#include <fmt/core.h>

#include "report/evidence.hpp"
#include "report/renderers.hpp"

namespace gavel {
namespace {

std::string failure_section(const StressFailure& failure, const Style& style) {
    const TestResult& result = failure.result;
    std::string text =
        fmt::format("{} {}: {}", paint("✗", Tone::bad, style), paint(printable_line(failure.path), Tone::strong, style),
                    paint(verdict_name(result.verdict), tone_of(result.verdict), style));
    if (failure.found_bytes > failure.input.size())
        text += paint(fmt::format("  shrunk from {} to {}", format_bytes(failure.found_bytes),
                                  format_bytes(failure.input.size())),
                      Tone::faint, style);
    text += '\n' + (result.verdict == Verdict::CE ? render_compile_error : render_message)(result.message, style);
    if (result.evidence) text += render_evidence(*result.evidence, Shown::everything, style);
    if (!failure.input_file.empty()) text += render_field("saved", {printable_line(failure.input_file)}, style);
    if (!failure.rerun_command.empty()) text += render_field("rerun", {printable_line(failure.rerun_command)}, style);
    return text + '\n';
}

std::string size_text(const LargestInput& input) {
    const std::string bytes = format_bytes(input.bytes);
    return input.size > 0 ? fmt::format("{} = {}, {}", input.size_name, input.size, bytes) : bytes;
}

std::string coverage_section(const StressResult& stress, const Style& style) {
    std::string text;
    const bool checks_some = stress.checked_inputs > 0 && stress.checked_inputs < stress.distinct_inputs;
    if (stress.cases > stress.iterations) text += render_field("cases", {std::to_string(stress.cases)}, style);
    if (checks_some) text += render_field("checked", {"up to " + size_text(stress.largest_checked)}, style);
    Strings largest{"up to " + size_text(stress.largest)};
    if (checks_some)
        largest.front() += fmt::format("; {} without the reference",
                                       count_of(stress.distinct_inputs - stress.checked_inputs, "input"));
    if (stress.sanitized > 0) largest.front() += fmt::format("; {} with sanitizers", stress.sanitized);
    if (!stress.exhausted) text += render_field("ran", largest, style);
    return text;
}

std::string slowest_field(const StressResult& stress, const Style& style) {
    const SlowestTry& slowest = *stress.slowest;
    std::string text = format_duration(slowest.cpu);
    if (stress.solutions.size() > 1) text += " for " + printable_line(slowest.path);
    if (!slowest.input_file.empty()) text += " on " + printable_line(slowest.input_file);
    return render_field("slowest", {text}, style);
}

}  // namespace

std::string render_guesses(const InferredSpec& spec, const Style& style) {
    constexpr std::size_t longest_guess = 300;
    Strings lines;
    for (const std::string& guess : spec.guesses) lines.push_back(cut_to_width(printable_line(guess), longest_guess));
    return render_field("guesses", lines.empty() ? Strings{"none: the statement gives every bound"} : lines, style);
}

std::string render_stress(const StressResult& stress, bool completed, const Style& style) {
    std::string text;
    if (stress.spec) {
        text += "The spec is inferred. If it is wrong, correct it and pass it back.\n";
        text += render_field("spec", {"--spec " + printable_line(shell_quote(stress.spec->text))}, style) +
                render_guesses(*stress.spec, style) + '\n';
    }
    Strings failed;
    for (const StressFailure& failure : stress.failures) {
        text += failure_section(failure, style);
        failed.push_back(failure.path);
    }
    const std::string inputs =
        stress.exhausted
            ? fmt::format("every legal input ({})", stress.distinct_inputs)
            : count_of(stress.checked_inputs > 0 ? stress.checked_inputs : stress.distinct_inputs, "different input");
    for (const std::string& path : stress.solutions) {
        if (contains(failed, path) || !completed) continue;
        text += fmt::format("{} {} {} {}\n", paint("✓", Tone::good, style),
                            paint(printable_line(path), Tone::strong, style),
                            stress.has_reference ? "agrees with the reference on"
                            : stress.has_referee ? "is accepted on"
                                                 : "ran within its limits on",
                            inputs);
    }
    const bool any_passed = completed && failed.size() < stress.solutions.size();
    if (any_passed) text += coverage_section(stress, style);
    if (stress.slowest && (any_passed || stress.sought_slowest)) text += slowest_field(stress, style);
    if (stress.spec && !stress.spec->guesses.empty() && !failed.empty())
        text += "The spec has guesses, so check that the input is legal.\n";
    if (stress.rejected > 0) {
        const std::uint64_t drawn = stress.rejected + stress.iterations;
        text += fmt::format("A validator rejected {} of {} inputs from the spec ({:.0f}%), which were skipped.\n",
                            stress.rejected, drawn, 100.0 * stress.rejected / drawn);
    }
    if (!stress.has_reference && !stress.has_referee && !stress.sought_slowest && !stress.spec && completed &&
        failed.empty())
        text += "No output was checked. To check it, name a solution that you trust with --ref.\n";
    if (stress.spec && stress.checked_inputs == 0 && any_passed && !stress.sought_slowest)
        text += stress.spec->several_answers.empty()
                    ? "No output was checked. That takes --ref.\n"
                    : "No output was checked, since several answers are right. That takes a program as --checker.\n";
    if (stress.iterations == 0) return text;
    return text +
           paint(fmt::format("{} {} in {}, {:.0f} a second, with --seed {}", stress.iterations,
                             stress.iterations == 1 ? "try" : "tries", format_duration(from_seconds(stress.seconds)),
                             stress.iterations / stress.seconds, stress.seed),
                 Tone::faint, style) +
           '\n';
}

}  // namespace gavel
