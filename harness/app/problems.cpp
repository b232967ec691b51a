#include "app/problems.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "formats/load.hpp"
#include "formats/loose.hpp"
#include "toolchain/flags.hpp"

namespace gavel {
namespace {

void override_checker(const std::variant<Comparator, fs::path>& checker, ProblemDefinition& problem) {
    problem.checkers.clear();
    if (const auto* path = std::get_if<fs::path>(&checker))
        problem.checkers = {{{.path = *path, .scripts_allowed = true}}};
    else
        problem.comparator = std::get<Comparator>(checker);
    for (TestDefinition& test : problem.tests) {
        test.comparator.reset();
        if (!problem.interactor) test.referee_arguments.reset();
    }
    if (!problem.interactor) problem.referee_arguments.clear();
}

/// Files that are no programs get a warning, unless they are headers or notes.
void keep_only_programs(ProblemDefinition& problem, const ProgramLoader& loader) {
    std::erase_if(problem.solutions, [&](const Submission& solution) {
        const fs::path& path = solution.source.path;
        const Language* language = loader.language_of(solution.source);
        if ((language && language->for_solutions) || !fs::exists(path)) return false;
        if (!is_header(path) && ascii_lower(path.extension().native()) != ".md")
            problem.diagnostics.push_back(loader.languages().not_judged(path));
        return true;
    });
    loader.drop_modules(problem.solutions, problem.diagnostics);
}

/// What a user's source may take nothing from. The jury's own solution may share code with the jury's other programs.
std::vector<fs::path> forbidden_paths(const ProblemDefinition& problem, const fs::path& source) {
    const auto holds_source = [&](const fs::path& place) {
        return is_within(fs::weakly_canonical(full_path(source)), fs::weakly_canonical(full_path(place)));
    };
    if (!source.empty() && std::ranges::any_of(problem.jury_paths, holds_source)) return {};
    std::vector<fs::path> forbidden = problem.jury_paths;
    for (const RefereeSource& checker : problem.checkers) forbidden.push_back(checker.source.path);
    if (problem.interactor) forbidden.push_back(problem.interactor->source.path);
    if (problem.reference) forbidden.push_back(problem.reference->path);
    for (const Validator& validator : problem.validators) forbidden.push_back(validator.source.path);
    return forbidden;
}

/// The files of the problem's tests that lie on disk.
std::vector<fs::path> test_files_of(const std::vector<TestDefinition>& tests) {
    std::vector<fs::path> files;
    for (const TestDefinition& test : tests)
        for (const auto* blob : {&test.input, &test.answer})
            if (*blob && !(*blob)->path().empty()) files.emplace_back((*blob)->path());
    return files;
}

std::vector<fs::path> submissions_in(const fs::path& folder, const ProblemDefinition& problem,
                                     const Languages& languages, Diagnostics& warnings) {
    std::set<fs::path> others;
    for (const fs::path& file : test_files_of(problem.tests)) others.insert(full_path(file));
    for (const RefereeSource& checker : problem.checkers) others.insert(full_path(checker.source.path));
    if (problem.interactor) others.insert(full_path(problem.interactor->source.path));
    const fs::path real_folder = fs::canonical(folder);
    std::vector<fs::path> found;
    for (const fs::path& file : list_files_below(folder)) {
        const Language* language = languages.for_file(file);
        if (others.contains(full_path(file)) || is_header(file)) continue;
        if (!language || !language->for_solutions)
            warnings.push_back(languages.not_judged(file));
        else if (!is_file(file) || !is_within(fs::canonical(file), real_folder))
            warnings.push_back(warning("this link leads out of the folder, so it is not judged",
                                       "replace it with the file itself", file));
        else
            found.push_back(file);
    }
    if (found.empty())
        throw RequestError("there are no submissions in this folder", languages.unknown_language(folder).help, folder);
    return found;
}

/// The folders that the submissions can read as they run: the system's, and their toolchains'.
std::vector<fs::path> readable_folders(const std::vector<Submission>& submissions, Runtime& runtime) {
    std::set<const Language*> languages;
    for (const Submission& submission : submissions) languages.insert(runtime.loader().language_of(submission.source));
    languages.erase(nullptr);
    Strings readable = system_paths();
    for (const Language* language : languages)
        if (const auto toolchain = runtime.builder().toolchain(*language); *toolchain)
            append(readable, (*toolchain)->readable);
    std::vector<fs::path> folders;
    std::error_code ignored;
    for (const std::string& path : readable)
        if (fs::path real = fs::canonical(path, ignored); !real.empty()) folders.push_back(std::move(real));
    return folders;
}

void require_hidden(const std::vector<Submission>& submissions, const ProblemDefinition& problem,
                    const std::vector<TestDefinition>& tests, Session& session) {
    Runtime& runtime = session.call.runtime;
    if (runtime.config().isolation == Tier::none) return;
    const fs::path& cache = runtime.cache().root();
    std::set<fs::path> places{cache};
    std::error_code ignored;
    for (const fs::path& file : test_files_of(tests))
        places.insert(fs::is_symlink(file, ignored) ? file : file.parent_path());
    for (const fs::path& archive : session.archives().unpacked()) places.insert(archive);
    if (!problem.folder.empty()) places.insert(problem.folder);
    if (problem.reference) places.insert(problem.reference->path);
    // Submissions could read each other.
    for (const Submission& each : submissions)
        if (submissions.size() > 1 && each.source.files.empty()) places.insert(each.source.path.parent_path());

    const std::vector<fs::path> folders = readable_folders(submissions, runtime);
    for (const fs::path& place : places) {
        const fs::path real = fs::weakly_canonical(full_path(place), ignored);
        for (const fs::path& folder : folders)
            if (is_within(real, folder))
                throw RequestError("solutions could read this, as they can all of " + folder.native(),
                                   place == cache ? "set GAVEL_CACHE to another folder"
                                                  : "copy it to another place, such as your home folder",
                                   place);
    }
}

}  // namespace

void require_existing(const std::vector<fs::path>& paths) {
    for (const fs::path& path : paths)
        if (!is_file(path) && !is_folder(path)) throw RequestError("there is no such file", "check the path", path);
}

void require_sources(const std::vector<Submission>& submissions) {
    for (const Submission& submission : submissions) {
        const fs::path& path = submission.source.path;
        if (!submission.source.files.empty()) continue;
        require_existing({path});
        if (is_archive(path))
            throw RequestError("an archive cannot be judged as it is",
                               "unpack it and name the folder; if it holds tests, give it with --tests", path);
    }
}

ProblemDefinition with_overrides(ProblemDefinition problem, const ProblemOverrides& overrides,
                                 const ProgramLoader& loader) {
    for (Submission& solution : problem.solutions) solution.source = with_flags_of(problem, solution.source, {});
    if (problem.reference) problem.reference = with_flags_of(problem, *problem.reference, {});
    keep_only_programs(problem, loader);
    for (const Submission& solution : problem.solutions)
        if (!problem.reference && problem.first_accepted_is_reference && solution.promise.is_accepted())
            problem.reference = solution.source;

    Limits& limits = problem.limits;
    limits.time = overrides.time_limit.value_or(limits.time);
    if (overrides.time_limit) problem.time_limit_is_inferred = false;
    limits.memory_bytes = overrides.memory_limit.value_or(limits.memory_bytes);
    limits.output_bytes = overrides.output_limit.value_or(limits.output_bytes);
    problem.input_file = overrides.input_file.value_or(problem.input_file);
    problem.output_file = overrides.output_file.value_or(problem.output_file);
    if (overrides.checker) override_checker(*overrides.checker, problem);
    if (overrides.interactor) problem.interactor = {{.path = *overrides.interactor, .scripts_allowed = true}};
    if (problem.interactor) problem.interactor->protocol = overrides.protocol.value_or(problem.interactor->protocol);
    for (RefereeSource& checker : problem.checkers) checker.protocol = overrides.protocol.value_or(checker.protocol);
    return problem;
}

ProblemDefinition load_chosen_problem(const ProblemChoice& choice, const Submission& first,
                                      const ProblemOverrides& overrides, Session& session,
                                      PreparationOptions& options) {
    const auto load = [&] {
        if (choice.kind == ProblemChoice::Kind::problem) return load_single_problem(choice.path, session.archives());
        if (choice.kind == ProblemChoice::Kind::folder_of_tests)
            return load_test_folder(choice.path, session.archives());
        if (!first.source.files.empty())
            throw RequestError("a submission in memory has no tests beside it",
                               "choose a problem, or a folder of tests");
        return load_tests_beside(first.source.path);
    };
    ProblemDefinition problem = with_overrides(load(), overrides, session.loader());
    // Saved failures are replayed from a folder of their own, and the source still needs its library.
    if (choice.kind != ProblemChoice::Kind::beside_source && problem.flags.empty() && first.source.files.empty() &&
        is_file(first.source.path) && problem.solutions.empty())
        problem.flags = saved_flags_beside(first.source.path);
    if (choice.other_tests) options.tests = load_test_folder(*choice.other_tests, session.archives()).tests;
    return problem;
}

ProblemDefinition problem_without_tests(const Submission& first, const ProblemOverrides& overrides,
                                        const ProgramLoader& loader) {
    ProblemDefinition problem;
    if (first.source.files.empty() && is_file(first.source.path)) problem.flags = saved_flags_beside(first.source.path);
    return with_overrides(std::move(problem), overrides, loader);
}

ProgramSource with_flags_of(const ProblemDefinition& problem, ProgramSource source, const Strings& flags) {
    const Strings own = std::exchange(source.flags, {});
    for (const auto& [words, folder] : problem.flags) add_flags(source, words, folder);
    append(source.flags, own);
    return with_flags(std::move(source), flags);
}

ProgramSource with_flags(ProgramSource source, const Strings& flags) {
    add_flags(source, flags);
    return source;
}

std::vector<Submission> collect_submissions(const std::vector<Submission>& given, const ProblemDefinition& problem,
                                            const Strings& flags, const ProgramLoader& loader, Diagnostics& warnings) {
    std::vector<Submission> submissions;
    std::set<fs::path> seen;
    const auto add = [&](Submission submission) {
        ProgramSource& own = submission.source;
        if (own.files.empty() && !seen.insert(full_path(own.path)).second) return;
        ProgramSource source = with_flags_of(problem, problem.solution_template, flags);
        source.forbidden_paths = forbidden_paths(problem, own.path);
        source.path = own.path;
        source.files = own.files;
        source.boundary = own.boundary;
        if (!own.language.empty()) source.language = own.language;
        own = std::move(source);
        submissions.push_back(std::move(submission));
    };
    for (const Submission& submission : given) {
        const fs::path& path = submission.source.path;
        if (!is_folder(path)) {
            if (!path.empty() && !loader.language_of(submission.source))
                throw RequestError(loader.languages().unknown_language(path));
            add(submission);
            continue;
        }
        for (const fs::path& file : submissions_in(path, problem, loader.languages(), warnings))
            add({ProgramSource{.path = file, .boundary = full_path(path)}});
    }
    loader.drop_modules(submissions, warnings);
    return submissions;
}

PreparedProblem prepare_for(const std::vector<Submission>& submissions, const ProblemDefinition& problem,
                            const PreparationOptions& options, Session& session) {
    append(session.messages.diagnostics, problem.diagnostics);
    require_hidden(submissions, problem, options.tests ? *options.tests : problem.tests, session);
    return prepare_problem(problem, options, session.context());
}

}  // namespace gavel
