#include <fmt/core.h>
#include <algorithm>

#include "app/problems.hpp"
#include "app/tracking.hpp"
#include "base/files.hpp"
#include "formats/load.hpp"
#include "formats/loose.hpp"
#include "library/hashed_tests.hpp"
#include "library/library.hpp"
#include "library/problem_index.hpp"
#include "perf/baselines.hpp"

namespace gavel {
namespace {

/// The verifiers know no problem's limits, and libraries rely on that: they run unit tests on the easiest problem.
constexpr Duration default_time_limit = std::chrono::seconds(60);
constexpr std::uint64_t default_memory_limit = 4 * gib;

/// A test program that is to be judged.
struct ChosenProgram {
    Submission submission;
    ProgramTags tags;
    bool sanitize = false;
    std::optional<BuiltProgram> baseline{};
};

ProblemDefinition standalone_problem() {
    ProblemDefinition problem{{.name = "standalone",
                               .limits = {default_time_limit, default_memory_limit},
                               .comparator = {Comparator::Kind::anything}}};
    problem.tests = {{{"run"}, Blob(), Blob()}};
    return problem;
}

ProblemDefinition load_named_problem(const fs::path& folder, Session& session) {
    if (folder.empty()) return standalone_problem();
    const bool is_whole = is_plainly_a_package(folder) || folder.parent_path().filename() == "testdata";
    ProblemDefinition problem = is_whole ? load_problem(folder) : load_test_folder(folder, session.archives());
    if (is_library_checker_problem(folder) || (!is_whole && !is_file(folder / "problem.yaml"))) {
        problem.limits.time = default_time_limit;
        problem.limits.memory_bytes = default_memory_limit;
    }
    return problem;
}

/// The request's own limits and checker outrank the tags.
PreparedProblem with_tags(PreparedProblem problem, const ProgramTags& tags, const ProblemOverrides& overrides) {
    if (tags.time_limit && !overrides.time_limit) problem.limits.time = *tags.time_limit;
    if (tags.memory_limit && !overrides.memory_limit) problem.limits.memory_bytes = *tags.memory_limit;
    if (tags.tolerance && !overrides.checker)
        problem.comparator.absolute_tolerance = problem.comparator.relative_tolerance = tags.tolerance;
    return problem;
}

class Verification {
public:
    Verification(const VerifyRequest& request, Session& session, VerifyResult& result)
        : request_(request),
          session_(session),
          result_(result),
          index_(request.problem_folders),
          saver_(request.tracking, history_place(request.tracking.history, "."), session) {
        const std::string baseline = request.tracking.baseline.value_or("");
        const bool is_from_git = baseline.starts_with(git_prefix);
        if (is_from_git || request.since)
            git_.emplace(request.since.value_or(baseline.substr(std::min(baseline.size(), git_prefix.size()))),
                         session.loader(), session.call.runtime.cache(), session.messages.diagnostics);
        if (!baseline.empty() && !is_from_git)
            saved_ = saved_baselines(baseline, history_place(request.tracking.history, "."), false);
        result_.is_timed = request.tracking.baseline || request.tracking.save;
        result_.bench.threshold = request.tracking.timing.threshold;
    }

    void run() {
        require_existing(request_.paths);
        for (const fs::path& path : request_.paths) choose_below(path);
        if (result_.programs.empty())
            throw RequestError("there is no test program here",
                               "a source names its problem with #define PROBLEM \"URL\", or a comment "
                               "competitive-verifier: PROBLEM URL",
                               request_.paths.front());
        report_missing();
        const std::vector<std::pair<fs::path, std::vector<ChosenProgram>>> problems(chosen_.begin(), chosen_.end());
        std::vector<BenchResult> results(problems.size());
        const auto work = [&](std::size_t i, Session& part) {
            verify_on(problems[i].first, problems[i].second, part, results[i]);
        };
        // Timing wants the machine to itself.
        for (std::size_t i = 0; i < problems.size() && result_.is_timed && !session_.messages.interrupted; ++i)
            record_errors(session_.messages, [&] { work(i, session_); });
        if (!result_.is_timed && !problems.empty()) run_side_by_side(problems.size(), session_, work);
        for (const BenchResult& each : results) add_result(each);
        warn_of_weak_comparisons(result_.bench, session_.messages.diagnostics);
        saver_.finish();
    }

private:
    void choose_below(const fs::path& path) {
        const Context context = session_.context();
        const LibrarySettings library = library_settings(path);
        if (library.sanitize && result_.is_timed)
            context.warn("its sanitizers are left out, since the programs are timed", "", library.config);
        std::optional<LibrarySettings> earlier;
        if (git_ && !library.config.empty() && !git_->is_unchanged(library.config))
            earlier = with_config(library, git_->earlier_copy(library.config));
        std::vector<fs::path> passed_over;
        std::ranges::transform(request_.problem_folders, std::back_inserter(passed_over), full_path);
        for (const auto& [file, tags] : find_test_programs(path, library, passed_over, context)) {
            context.cancellation.throw_if_requested();
            const std::string id = shown_path(file);
            if (std::ranges::count(result_.programs, id, &VerifiedProgram::path) > 0) continue;
            ChosenProgram program{
                {.source = source_in(library, file), .id = id}, tags, library.sanitize || request_.settings.sanitize};
            const std::string status = tags.is_ignored ? "IGNORED" : choose(std::move(program), earlier);
            result_.programs.push_back({id, tags.url, status});
        }
    }

    ProgramSource source_in(const LibrarySettings& library, const fs::path& file) const {
        return with_flags(in_library({file}, library, session_.loader().languages()), request_.settings.flags);
    }

    /// Returns its status so far. `earlier` is set if the library had other settings at the revision.
    std::string choose(ChosenProgram program, const std::optional<LibrarySettings>& earlier) {
        Submission& submission = program.submission;
        try {
            submission.loaded = session_.loader().load(submission.source);
            const bool may_be_unchanged =
                git_ && !earlier && !git_->has_new_files(submission.source, *submission.loaded);
            if (may_be_unchanged && git_->is_surely_unchanged(submission.source, *submission.loaded))
                return "UNCHANGED";
            const ProgramSource old_source = earlier ? source_in(*earlier, submission.source.path) : submission.source;
            const ProgramPtr old = git_ ? git_->find(old_source, *submission.loaded) : nullptr;
            if (old && may_be_unchanged &&
                old->files.front().origin.path() == path_in_repository(submission.source.path) &&
                have_same_inputs(*old, *submission.loaded, session_.loader().languages()))
                return "UNCHANGED";
            if (old && request_.tracking.baseline)
                program.baseline = baseline_of(*request_.tracking.baseline, submission.source.path, old);
        } catch (const SubmissionError&) {
            // Judging it says why it cannot be read.
        }
        if (saved_) program.baseline = saved_(submission);
        const ProgramTags& tags = program.tags;
        const std::optional<fs::path> problem = !tags.url.empty() ? index_.find(tags.url)
                                                : tags.local_tests.empty() || is_folder(tags.local_tests)
                                                    ? std::optional(tags.local_tests)
                                                    : std::nullopt;
        if (!problem && tags.is_standalone) return add({}, std::move(program));
        if (problem) return add(*problem, std::move(program));
        missing_.insert(tags.url.empty() ? shown_path(tags.local_tests) : ProblemIndex::name_in(tags.url));
        return "MISSING";
    }

    std::string add(const fs::path& problem, ChosenProgram program) {
        comparisons_ += program.baseline.has_value();
        chosen_[problem].push_back(std::move(program));
        return verdict_name(Verdict::SKIPPED);
    }

    void report_missing() {
        if (missing_.empty()) return;
        session_.messages.diagnostics.push_back(
            {fmt::format("{} not on this machine: {}",
                         count_of(missing_.size(), "problem") + (missing_.size() == 1 ? " is" : " are"),
                         join_first_few({missing_.begin(), missing_.end()}, ", ")),
             request_.allows_missing
                 ? ""
                 : "name a folder that has a folder for each with --problems, or pass --allow-missing",
             {},
             0,
             request_.allows_missing ? Severity::warning : Severity::error});
    }

    void verify_on(const fs::path& folder, const std::vector<ChosenProgram>& programs, Session& session,
                   BenchResult& result) {
        ProblemDefinition definition =
            with_overrides(load_named_problem(folder, session), request_.settings.overrides, session.loader());
        Cache& cache = session.call.runtime.cache();
        const bool has_tests = take_hashed_tests(definition, cache);
        PreparationOptions preparation{request_.settings.line_ends};
        if (!folder.empty()) select_tests(request_.only, definition, preparation);
        std::vector<Submission> submissions;
        submissions.reserve(programs.size());
        for (const ChosenProgram& program : programs) submissions.push_back(program.submission);
        const PreparedProblem problem = prepare_for(submissions, definition, preparation, session);
        if (!has_tests) keep_hashed_tests(definition, problem, cache);
        // Programs with the same rules are judged together.
        std::map<std::tuple<std::optional<double>, std::optional<Duration>, std::optional<std::uint64_t>, bool>,
                 std::vector<const ChosenProgram*>>
            groups;
        for (const ChosenProgram& each : programs)
            groups[{each.tags.tolerance, each.tags.time_limit, each.tags.memory_limit, each.sanitize}].push_back(&each);
        for (const auto& [rules, group] : groups)
            verify_group(with_tags(problem, group.front()->tags, request_.settings.overrides), group, session.context(),
                         result);
    }

    void verify_group(const PreparedProblem& problem, const std::vector<const ChosenProgram*>& group,
                      const Context& context, BenchResult& result) {
        std::vector<Submission> submissions;
        submissions.reserve(group.size());
        for (const ChosenProgram* program : group) submissions.push_back(program->submission);
        if (!result_.is_timed)
            return judge_submissions(problem, submissions, {.stop_early = true, .sanitize = group.front()->sanitize},
                                     context, result.problems);
        BenchOptions options{.timing = request_.tracking.timing, .profiles = request_.tracking.profiles};
        options.timing.comparisons = std::max<std::size_t>(comparisons_, 1);
        options.find_baseline = [&](const Submission& submission) {
            return group[&submission - submissions.data()]->baseline;
        };
        if (request_.tracking.save) options.on_measured = saver_.on_measured();
        bench_submissions(problem, submissions, options, context, result);
    }

    void add_result(const BenchResult& part) {
        append(result_.bench.problems, part.problems);
        append(result_.bench.comparisons, part.comparisons);
        append(result_.bench.measurements, part.measurements);
        for (const ProblemResult& problem : part.problems) {
            for (const SolutionResult& solution : problem.solutions)
                std::ranges::find(result_.programs, solution.path, &VerifiedProgram::path)->status =
                    verdict_name(solution.verdict);
        }
    }

    const VerifyRequest& request_;
    Session& session_;
    VerifyResult& result_;
    ProblemIndex index_;
    Saver saver_;
    std::optional<GitBaselines> git_;
    BaselineFinder saved_;
    /// By problem. Standalone programs have an empty one.
    std::map<fs::path, std::vector<ChosenProgram>> chosen_;
    std::set<std::string> missing_;
    std::size_t comparisons_ = 0;
};

}  // namespace

Response<VerifyResult> verify_library(const VerifyRequest& request, const Call& call) {
    return Session::serve<Response<VerifyResult>>(call, [&](Session& session, auto& response) {
        VerifyResult& result = response.findings.emplace();
        Verification(request, session, result).run();
        // A problem that could not be prepared is no fault of its programs'.
        for (VerifiedProgram& program : result.programs) {
            if (program.status == verdict_name(Verdict::SKIPPED) && !response.interrupted)
                program.status = verdict_name(Verdict::JE);
        }
    });
}

}  // namespace gavel
