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

}  // namespace

std::string render_stress(const StressResult& stress, bool completed, const Style& style) {
    std::string text;
    Strings failed;
    for (const StressFailure& failure : stress.failures) {
        text += failure_section(failure, style);
        failed.push_back(failure.path);
    }
    const std::string inputs = stress.exhausted ? fmt::format("every legal input ({})", stress.distinct_inputs)
                                                : count_of(stress.distinct_inputs, "different input");
    for (const std::string& path : stress.solutions) {
        if (contains(failed, path) || !completed) continue;
        text += fmt::format("{} {} {} {}\n", paint("✓", Tone::good, style),
                            paint(printable_line(path), Tone::strong, style),
                            stress.has_reference ? "agrees with the reference on"
                            : stress.has_referee ? "is accepted on"
                                                 : "ran within its limits on",
                            inputs);
    }
    if (!stress.has_reference && !stress.has_referee && completed && failed.empty())
        text += "No output was checked. To check it, name a solution that you trust with --ref.\n";
    if (stress.iterations == 0) return text;
    return text +
           paint(fmt::format("{} {} in {}, {:.0f} a second, with --seed {}", stress.iterations,
                             stress.iterations == 1 ? "try" : "tries", format_duration(from_seconds(stress.seconds)),
                             stress.iterations / stress.seconds, stress.seed),
                 Tone::faint, style) +
           '\n';
}

}  // namespace gavel
