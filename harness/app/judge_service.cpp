#include "app/judge_service.hpp"

#include <fmt/core.h>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "toolchain/toolchain.hpp"

namespace gavel {
namespace {

constexpr std::size_t most_kept_programs = 256, largest_kept_program = 256 * kib;
/// A request may not hold a core, or the machine's memory, for longer than this.
constexpr Limits most_for_a_request{std::chrono::seconds(120), 8 * gib};

void require_modest(const Limits& limits) {
    if (limits.time > most_for_a_request.time || limits.memory_bytes > most_for_a_request.memory_bytes)
        throw RequestError(fmt::format("a run may have at most {} and {}", format_duration(most_for_a_request.time),
                                       format_bytes(most_for_a_request.memory_bytes)),
                           "lower the limits");
}

}  // namespace

JudgeService::JudgeService(const std::optional<fs::path>& problems, Session& session) : context_(session.context()) {
    if (problems) problems_.emplace(*problems, session).prepare_all();
}

Outcome JudgeService::execute(Job job) {
    Progress silent;
    return context_.executor.run_one(std::move(job), Scheduling::parallel, context_.cancellation, silent);
}

RecordProblem JudgeService::problem_for(const Value& problem) {
    if (!problem.is_map()) {
        if (!problems_)
            throw RequestError("this server has no problems of its own", "send a whole problem record, with its tests");
        const std::lock_guard lock(problems_mutex_);
        return problems_->find(problem.text());
    }
    if (problem["path"])
        throw RequestError("a request cannot name a path on the server",
                           "send the tests, or the id of one of the server's problems");
    RecordProblem posted = problem_of_record(problem);
    require_modest(posted.prepared->limits);
    return posted;
}

Value JudgeService::judge(const Value& record) {
    const Value& named = record.at("problem");
    const RecordProblem problem = problem_for(named);
    RecordJudgement judgement(problem.prepared, submission_of_record(record, problem, languages()), {},
                              context_.loader);
    while (std::optional<Job> job = judgement.next_job()) judgement.absorb(execute(std::move(*job)));
    return result_record(record["id"], named.is_map() ? named["id"] : named, judgement.result());
}

ProgramPtr JudgeService::program_for(const CodeRun& run, const Language& language) {
    const bool is_kept = run.files.empty() && run.code.size() <= largest_kept_program;
    const std::string key = is_kept ? KeyBuilder().add(language.name).add(run.code).add_all(run.flags).key() : "";
    if (const std::lock_guard lock(programs_mutex_); programs_.contains(key)) return programs_.at(key);
    Submission submission = Submission::in_memory(
        "source", language.name, {{"main." + language.extensions.front(), Blob::from_bytes(run.code)}});
    submission.source.flags = run.flags;
    for (const NamedBlob& file : run.files) {
        const bool is_code = language.local_headers
                                 ? is_header(file.name)
                                 : language.artifact == "src" && language.has_extension_of(file.name);
        if (is_code && file.name != submission.source.files.front().name) submission.source.files.push_back(file);
    }
    SourceAccess access = access_among({submission});
    ProgramPtr program = context_.loader.load(submission.source, access);
    const std::lock_guard lock(programs_mutex_);
    if (programs_.size() == most_kept_programs) programs_.clear();
    if (is_kept) programs_[key] = program;
    return program;
}

CodeResult JudgeService::run(const CodeRun& run) {
    require_modest(run.limits);
    for (const NamedBlob& file : run.files)
        if (!is_safe_relative_path(file.name) || !fs::path(file.name).has_filename())
            throw RequestError(fmt::format("'{}' cannot name a file", file.name), "give a relative path without '..'");
    for (const std::string& name : run.wanted_files)
        if (!is_safe_relative_path(name))
            throw RequestError(fmt::format("'{}' cannot be fetched", name), "give a relative path without '..'");
    const auto start = Clock::now();
    const Language& language = language_called(run.language, languages());
    const ProgramPtr program = program_for(run, language);
    CodeResult result{
        execute(CaptureJob{{{program, run.arguments, run.limits, run.files}, {Blob::from_bytes(run.input)}},
                           run.wall_time,
                           run.merges_errors,
                           run.wanted_files})};
    Outcome& outcome = result.outcome;
    result.is_compiled = language.artifact != "src";
    result.build_time = std::chrono::duration_cast<Duration>(Clock::now() - start) - outcome.run.wall;
    if (outcome.compile_error && !result.is_compiled) {
        outcome.errors = *std::exchange(outcome.compile_error, std::nullopt);
        outcome.run.exit_code = 1;
    }
    if (outcome.compile_error) outcome.compile_error = with_user_paths(*outcome.compile_error, *program);
    outcome.errors = with_user_paths(outcome.errors, *program);
    // These routes go by the exit status alone.
    outcome.thread_crashed = false;
    result.verdict = verdict_of(outcome, run.limits);
    return result;
}

const std::map<std::string, std::string>& JudgeService::language_versions() {
    std::call_once(versions_found_, [&] {
        for (const Language& language : languages().all())
            if (const auto toolchain = find_toolchain(language, &context_.cache); toolchain && language.for_solutions)
                versions_[language.name] = toolchain_version(language, *toolchain);
    });
    return versions_;
}

}  // namespace gavel
