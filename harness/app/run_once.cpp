#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include "app/problems.hpp"
#include "base/files.hpp"
#include "formats/loose.hpp"
#include "formats/new_test.hpp"
#include "judge/diagnose.hpp"
#include "judge/promises.hpp"

namespace gavel {
namespace {

/// What there is of the input before the solution starts.
struct GivenInput {
    Blob start;
    /// Where the rest will come from, or -1.
    int rest = -1;
};

/// A file, or a pipe that ends without a pause, is given as a test's input is. What a person types is passed on live.
GivenInput read_given_input(const RunOnceRequest& request, bool must_be_whole, const Cancellation& cancellation) {
    constexpr int longest_pause_ms = 100;
    const auto* path = std::get_if<fs::path>(&request.input);
    if (path && is_file(*path)) return {Blob::from_file(*path)};
    if (path && (!fs::exists(*path) || is_folder(*path)))
        throw RequestError("there is no such file", "check the path", *path);
    const Fd named = path ? open_for_reading(*path) : Fd();
    const int fd = path ? named.get() : std::get<int>(request.input);
    must_be_whole |= path != nullptr;
    if (::isatty(fd) && !must_be_whole) return {{}, fd};
    std::string bytes;
    for (;;) {
        pollfd events[] = {{fd, POLLIN, 0}, {cancellation.fd(), POLLIN, 0}};
        if (::poll(events, std::size(events), must_be_whole ? -1 : longest_pause_ms) == 0)
            return {Blob::from_bytes(std::move(bytes)), fd};
        cancellation.throw_if_requested();
        char buffer[1 << 16];
        const ssize_t count = ::read(fd, buffer, sizeof buffer);
        if (count < 0) throw_system_error("read the input");
        if (count == 0) return {Blob::from_bytes(std::move(bytes))};
        if (bytes.append(buffer, count).size() > gib)
            throw RequestError("the input is larger than the limit of 1 GiB", "give it with --input");
    }
}

void save_input(const Blob& input, const fs::path& file, const ProblemDefinition& problem, Messages& messages) {
    const std::string text = decode_text(input.read());
    const auto is_the_same = [&](const TestDefinition& test) {
        return test.input && test.input->size() <= 4 * text.size() + 4 && decode_text(test.input->read()) == text;
    };
    if (const auto same = std::ranges::find_if(problem.tests, is_the_same); same != problem.tests.end())
        return messages.remarks.push_back(fmt::format("The input is test {} already.", same->name));
    write_file_atomically(file, text);
    messages.remarks.push_back(fmt::format("Saved the input as {}. Put its answer in {}.", shown_path(file),
                                           shown_path(fs::path(file).replace_extension("ans"))));
}

std::optional<fs::path> place_to_save(const RunOnceRequest& request, const ProblemDefinition& problem) {
    if (!request.save) return std::nullopt;
    if (request.problem.kind == ProblemChoice::Kind::problem)
        throw RequestError("--save and --problem cannot be used together", "name a folder with --tests");
    const fs::path file = next_test_file(problem, request.submission.source.path);
    require_writable(file);
    return file;
}

ProblemDefinition problem_to_run_on(const RunOnceRequest& request, Session& session) {
    PreparationOptions unused;
    ProblemDefinition problem =
        request.problem.kind == ProblemChoice::Kind::beside_source
            ? with_overrides(load_settings_beside(request.submission.source.path), request.settings.overrides,
                             session.loader())
            : load_chosen_problem(request.problem, request.submission, request.settings.overrides, session, unused);
    // Nothing is checked, and the user plays any interactor's part.
    problem.checkers.clear();
    problem.interactor.reset();
    problem.scoring.reset();
    problem.max_passes = 1;
    return problem;
}

void run_judgement(Judgement& judgement, AttachedJob job, const std::function<void(const Blob&)>& on_typed,
                   const Context& context) {
    context.progress.begin("", 0);
    const Outcome outcome = context.run_one(job);
    if (job.typed_input >= 0 && !outcome.judge_error) on_typed(job.test.data.input = outcome.output);
    TestResult& result = judgement.result.tests.front() =
        test_result(outcome, judgement.built.limits, *judgement.built.program);
    if (result.verdict == Verdict::UNCHECKED) result.message.clear();
    if (is_failure(result.verdict)) judgement.failed.insert(0);
    diagnose_failure(result, job.test, context);
}

}  // namespace

Response<ProblemResults> run_once(const RunOnceRequest& request, const Call& call) {
    return Session::serve<Response<ProblemResults>>(call, [&](Session& session, auto& response) {
        require_sources({request.submission});
        if (is_folder(request.submission.source.path))
            throw RequestError("this is a folder", "name the source that has the main function",
                               request.submission.source.path);
        const ProblemDefinition definition = problem_to_run_on(request, session);
        const std::optional<fs::path> saved = place_to_save(request, definition);
        const std::vector<Submission> submissions = collect_submissions(
            {request.submission}, definition, request.settings.flags, session.loader(), response.diagnostics);
        PreparedProblem problem =
            prepare_for(submissions, definition, {request.settings.line_ends, std::vector<TestDefinition>()}, session);
        const bool is_piped =
            saved && std::holds_alternative<int>(request.input) && !::isatty(std::get<int>(request.input));
        const GivenInput input = read_given_input(request, is_piped || !problem.input_file.empty(), call.cancellation);
        const auto save = [&](const Blob& whole) {
            if (saved) save_input(whole, *saved, definition, response);
        };
        if (input.rest < 0) save(input.start);
        problem.tests = {{{"input"}, input.start}};

        const Context context = session.context();
        std::vector<Judgement> judgements =
            begin_judgements(submissions, problem, request.settings.sanitize, session.loader());
        build_programs(judgements, context);
        Judgement& judgement = judgements.front();
        if (judgement.can_run())
            run_judgement(
                judgement,
                {test_job(problem, problem.tests.front(), judgement.built), input.rest, request.output, request.errors},
                save, context);
        summarise(judgement);
        judgement.result.as_expected = judgement.result.verdict == Verdict::UNCHECKED;
        if (judgement.result.verdict == Verdict::JE)
            response.diagnostics.push_back({.message = "cannot be run: " + judgement.result.message,
                                            .file = judgement.built.source,
                                            .blame = Blame::machine});
        response.findings = ProblemResults{problem_result(problem, std::move(judgements))};
    });
}

}  // namespace gavel
