#include "cli/submissions.hpp"

#include <set>

#include "base/files.hpp"
#include "cli/problem_options.hpp"
#include "formats/archive.hpp"
#include "judge/prepare.hpp"

namespace gavel {
namespace {

std::set<fs::path> files_of(const Problem& problem) {
    std::set<fs::path> files;
    for (const Test& test : problem.tests)
        for (const auto& blob : {test.input, test.answer})
            if (blob && !blob->path().empty()) files.insert(full_path(blob->path()));
    for (const RefereeSource& checker : problem.checkers) files.insert(full_path(checker.source.path));
    if (problem.interactor) files.insert(full_path(problem.interactor->source.path));
    return files;
}

std::vector<fs::path> submissions_in(const fs::path& folder, const Problem& problem, const Languages& languages,
                                     Diagnostics& warnings) {
    const std::set<fs::path> others = files_of(problem);
    const fs::path real_folder = fs::canonical(folder);
    std::vector<fs::path> found;
    for (const fs::path& file : list_files_below(folder)) {
        const Language* language = languages.for_file(file);
        if (others.contains(full_path(file)) || is_header(file)) continue;
        if (!language || !language->for_solutions)
            warnings.push_back(languages.not_judged(file));
        else if (!is_file(file) || !is_within(fs::canonical(file), real_folder))
            warnings.push_back(warning("this link leads out of the folder, so it is not judged",
                                       "replace it with the file itself", shown_path(file)));
        else
            found.push_back(file);
    }
    if (found.empty())
        throw Error("there are no submissions in this folder", languages.unknown_language(folder).help, folder);
    return found;
}

}  // namespace

void require_existing(const Strings& paths) {
    for (const std::string& path : paths)
        if (!is_file(path) && !is_folder(path)) throw Error("there is no such file", "check the path", path);
}

void require_sources(const Strings& paths) {
    require_existing(paths);
    for (const std::string& path : paths)
        if (is_archive(path))
            throw Error("an archive cannot be judged as it is",
                        "unpack it and name the folder; if it holds tests, give it with --tests", path);
}

Submissions collect_submissions(const Arguments& arguments, const Problem& problem, const ProgramLoader& loader) {
    Submissions submissions;
    std::set<fs::path> seen;
    const auto add = [&](const fs::path& file, const fs::path& boundary) {
        if (!seen.insert(full_path(file)).second) return;
        ProgramSource& source = submissions.solutions.emplace_back(Solution{submitted_source(problem, file)}).source;
        source.boundary = boundary;
        add_user_flags(arguments, source);
    };
    for (const fs::path path : arguments.all("SOURCE")) {
        if (is_folder(path)) {
            for (const fs::path& file : submissions_in(path, problem, loader.languages(), submissions.warnings))
                add(file, full_path(path));
        } else if (loader.language_of({path})) {
            add(path, {});
        } else {
            throw Error(loader.languages().unknown_language(path));
        }
    }
    loader.drop_modules(submissions.solutions);
    return submissions;
}

}  // namespace gavel
