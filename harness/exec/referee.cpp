#include "exec/referee.hpp"

#include "check/compare.hpp"
#include "exec/program_run.hpp"

namespace gavel {
namespace {

CheckResult run_checker(const Referee& checker, Launch& launch, Reader& output) {
    const bool on_standard_input = protocol_of(checker).has_output_on_standard_input();
    if (!on_standard_input) launch.sandbox.put_file(referee_files::output, output);
    const Fd input = on_standard_input ? sealed_memory_file(output) : make_memory_file();
    launch.request.descriptors = {input.get(), input.get()};
    launch.request.output_to_errors = true;
    return read_decision(checker, launch, launch.sandbox.run(launch.request), "checker");
}

Launch prepare_without_test(const Referee& referee, SandboxPool& sandboxes) {
    const CheckerProtocol& protocol = protocol_of(referee);
    Launch launch = sandboxes.prepare({referee.program, {}, referee.limits}, tool_policy());
    if (protocol.has_output_on_standard_input()) launch.sandbox.make_folder(referee_files::feedback);
    append(launch.request.arguments, protocol.arguments(referee, launch.sandbox.scratch_path()));
    return launch;
}

}  // namespace

TextSource input_for_referee(const TestData& data) {
    return {data.input, data.line_ends == LineEnds::crlf ? LineEnds::lf : data.line_ends};
}

TextSource answer_of(const TestData& data) {
    return {data.answer.value_or(Blob()), data.raw_answer ? LineEnds::raw : LineEnds::lf};
}

Launch prepare_referee(const Referee& referee, const TestData& data, const Feedback& feedback, SandboxPool& sandboxes) {
    Launch launch = prepare_without_test(referee, sandboxes);
    TextSource input = input_for_referee(data), answer = answer_of(data);
    launch.sandbox.put_file(referee_files::input, input);
    launch.sandbox.put_file(referee_files::answer, answer);
    for (const NamedBlob& file : feedback)
        launch.sandbox.put_file(referee_files::feedback + file.name, *file.content.open());
    return launch;
}

CheckResult read_decision(const Referee& referee, const Launch& launch, const RunResult& result,
                          const std::string& role) {
    constexpr std::size_t max_feedback_bytes = 16 * kib;
    RefereeEnd end{result.facts, with_user_paths(errors_of(result, launch, *referee.program), *referee.program)};
    end.crashed = contains_any(result.errors, launch.language.crash_marks);
    end.read_feedback = [&](const std::string& name) {
        const Fd file = launch.sandbox.open_file(referee_files::feedback + name);
        return file ? std::optional(read_all(file, max_feedback_bytes)) : std::nullopt;
    };
    return protocol_of(referee).interpret(referee, end, role);
}

Feedback read_feedback(const TestJob& job, const Launch& launch, SandboxPool& sandboxes) {
    if (job.max_passes == 1) return {};
    return read_scratch_files(launch.sandbox, referee_files::feedback, sandboxes.builder().cache());
}

std::optional<Ruling> check_output(const TestJob& job, int output, const Feedback& feedback, SandboxPool& sandboxes) {
    std::optional<Ruling> ruling;
    for (const Referee& checker : job.checkers) {
        Launch launch = prepare_referee(checker, job.data, feedback, sandboxes);
        FdReader found(output);
        ruling = {run_checker(checker, launch, found), read_feedback(job, launch, sandboxes)};
        if (ruling->result.decision != CheckResult::Decision::accepted) break;
    }
    if (ruling || !job.data.answer) return ruling;
    FdReader found(output);
    TextSource expected = answer_of(job.data);
    return Ruling{compare(job.comparator, found, expected)};
}

CheckResult run_check_job(const CheckJob& job, SandboxPool& sandboxes) {
    Launch launch = job.files.empty() ? prepare_referee(job.checker, job.data, {}, sandboxes)
                                      : prepare_without_test(job.checker, sandboxes);
    for (const NamedBlob& file : job.files) launch.sandbox.put_file(file.name, *file.content.open());
    return run_checker(job.checker, launch, *job.output.open());
}

}  // namespace gavel
