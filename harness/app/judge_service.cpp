#include "app/judge_service.hpp"

#include <fmt/core.h>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "toolchain/source_outline.hpp"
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

/// The headers, or the modules that the code names, itself or through others. The rest may hold anything.
std::vector<NamedBlob> code_among_files(const CodeRun& run, const Language& language, const std::string& main_name) {
    std::vector<NamedBlob> left = run.files, code;
    std::erase_if(left, [&](const NamedBlob& file) { return file.name == main_name; });
    std::set<std::string> names = outline_source(run.code, language.modules).imported_names;
    const auto is_needed = [&](const NamedBlob& file) {
        if (language.local_headers) return is_header(file.name);
        const fs::path path = file.name;
        const bool is_package = path.stem() == "__init__" || path.stem() == "index";
        return language.artifact == "src" && language.has_extension_of(path) &&
               (names.contains(path.stem()) || (is_package && names.contains(path.parent_path().filename())));
    };
    for (auto file = left.begin(); (file = std::ranges::find_if(left, is_needed)) != left.end(); left.erase(file)) {
        code.push_back(*file);
        names.merge(outline_source(file->content.read(), language.modules).imported_names);
    }
    return code;
}

void require_plain_names(const CodeRun& run) {
    constexpr std::size_t most_files = 1000;
    if (run.files.size() > most_files)
        throw RequestError(fmt::format("there are more than {} files", most_files), "send fewer");
    std::set<fs::path> folders;
    for (const NamedBlob& file : run.files) {
        if (!is_safe_relative_path(file.name) || !fs::path(file.name).has_filename())
            throw RequestError(fmt::format("'{}' cannot name a file", file.name), "give a relative path without '..'");
        for (fs::path folder = fs::path(file.name).lexically_normal(); !(folder = folder.parent_path()).empty();)
            folders.insert(folder);
    }
    for (const NamedBlob& file : run.files)
        if (folders.contains(fs::path(file.name).lexically_normal()))
            throw RequestError(fmt::format("'{}' names both a file and a folder", file.name), "rename one");
    for (const std::string& name : run.wanted_files)
        if (!is_safe_relative_path(name))
            throw RequestError(fmt::format("'{}' cannot be fetched", name), "give a relative path without '..'");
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
    RecordResult result = judgement.result();
    // A message may quote the test, or what the program made of it.
    if (!named.is_map() && result.first_failure && !problem.prepared->tests[*result.first_failure - 1].is_sample)
        result.message = fmt::format("{} on a hidden test", verdict_name(result.verdict));
    return result_record(record["id"], named.is_map() ? named["id"] : named, result);
}

ProgramPtr JudgeService::program_for(const CodeRun& run, const Language& language) {
    const bool is_kept = run.files.empty() && run.code.size() <= largest_kept_program;
    const std::string key = is_kept ? KeyBuilder().add(language.name).add(run.code).add_all(run.flags).key() : "";
    if (const std::lock_guard lock(programs_mutex_); programs_.contains(key)) return programs_.at(key);
    Submission submission = Submission::in_memory(
        "source", language.name, {{"main." + language.extensions.front(), Blob::from_bytes(run.code)}});
    submission.source.flags = run.flags;
    append(submission.source.files, code_among_files(run, language, submission.source.files.front().name));
    SourceAccess access = access_among({submission});
    ProgramPtr program = context_.loader.load(submission.source, access);
    const std::lock_guard lock(programs_mutex_);
    if (programs_.size() == most_kept_programs) programs_.clear();
    if (is_kept) programs_[key] = program;
    return program;
}

CodeResult JudgeService::run(const CodeRun& run) {
    require_modest(run.limits);
    require_plain_names(run);
    const auto start = Clock::now();
    const Language& language = language_called(run.language, languages());
    const ProgramPtr program = program_for(run, language);
    CodeResult result{execute(CaptureJob{
        TestJob{ProgramRun{program, run.arguments, run.limits, run.files}, TestData{Blob::from_bytes(run.input)}},
        run.wall_time, run.merges_errors, run.wanted_files})};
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
