#include "exec/referee.hpp"

#include <unistd.h>

#include "check/compare.hpp"
#include "check/protocol.hpp"
#include "exec/test_files.hpp"

namespace gavel {
namespace {

std::optional<std::string> read_feedback(const Sandbox& sandbox, const std::string& name) {
    const Fd file = sandbox.open_file(referee_files::feedback + name);
    return file ? std::optional(read_all(file, 16 << 10)) : std::nullopt;
}

Ruling run_checker(const Referee& checker, const Job& job, int output, const std::vector<NamedBlob>& feedback,
                   Workbench& workbench) {
    Launch launch = prepare_referee(checker, job, feedback, workbench);
    FdReader reader(output);
    const bool on_standard_input = checker.protocol != Protocol::testlib;
    if (!on_standard_input) launch.sandbox.put_file(referee_files::output, reader);
    const Fd input = on_standard_input ? sealed_memory_file(reader) : make_memory_file();
    launch.request.descriptors = {input.get(), input.get()};
    launch.request.output_to_errors = true;
    return read_ruling(checker, job, launch, launch.sandbox.run(launch.request), "checker", workbench.cache());
}

}  // namespace

Launch prepare_referee(const Referee& referee, const Job& job, const std::vector<NamedBlob>& feedback,
                       Workbench& workbench) {
    Launch launch = workbench.prepare(*referee.program, referee.limits, tool_policy());
    if (referee.protocol == Protocol::icpc_static) {
        for (const NamedBlob& file : job.files) launch.sandbox.put_file(file.name, *file.content.open());
    } else {
        TextSource input = input_for_referee(job), answer = answer_of(job);
        launch.sandbox.put_file(referee_files::input, input);
        launch.sandbox.put_file(referee_files::answer, answer);
    }
    if (referee.protocol != Protocol::testlib) launch.sandbox.make_folder(referee_files::feedback);
    for (const NamedBlob& file : feedback)
        launch.sandbox.put_file(referee_files::feedback + file.name, *file.content.open());
    append(launch.request.arguments, referee_arguments(referee, launch.sandbox.scratch_path()));
    return launch;
}

Ruling read_ruling(const Referee& referee, const Job& job, const Launch& launch, const RunResult& result,
                   const std::string& role, Cache& cache) {
    const Sandbox& sandbox = launch.sandbox;
    RefereeEnd end{result.facts, with_user_paths(errors_of(result, launch, *referee.program), *referee.program),
                   contains_any(result.errors, launch.language.crash_marks)};
    if (referee.protocol == Protocol::testlib) return {interpret_referee(referee, end, role)};
    end.judge_message = read_feedback(sandbox, "judgemessage.txt");
    end.score = read_feedback(sandbox, "score.txt");
    end.score_multiplier = read_feedback(sandbox, "score_multiplier.txt");
    Ruling ruling{interpret_referee(referee, end, role)};
    if (job.max_passes > 1) ruling.feedback = read_scratch_files(sandbox, referee_files::feedback, cache);
    return ruling;
}

std::optional<Ruling> check_output(const Job& job, int output, const std::vector<NamedBlob>& feedback,
                                   Workbench& workbench) {
    std::optional<Ruling> ruling;
    for (const Referee& checker : job.checkers) {
        ruling = run_checker(checker, job, output, feedback, workbench);
        if (ruling->result.decision != CheckResult::Decision::accepted) break;
    }
    if (ruling || !job.answer) return ruling;
    FdReader found(output);
    TextSource expected = answer_of(job);
    return Ruling{compare(job.comparator, found, expected)};
}

std::vector<NamedBlob> read_scratch_files(const Sandbox& sandbox, const std::string& folder, Cache& cache) {
    std::vector<NamedBlob> files;
    for (const std::string& name : sandbox.list_files(folder)) {
        Fd file = sandbox.open_file(folder + "/" + name);
        if (file) files.push_back({name, keep_file(std::move(file), cache)});
    }
    return files;
}

std::string errors_of(const RunResult& result, const Launch& launch, const Program& program) {
    std::string errors = result.errors;
    for (std::size_t i = 0; i < program.files.size() && !errors.empty(); ++i)
        errors = replace_all(errors, launch.sandbox.program_path() + "/" + program.files[i].name,
                             "src/" + program.files[i].name);
    return errors;
}

}  // namespace gavel
