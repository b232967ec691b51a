
#include <fmt/core.h>

#include <algorithm>

#include "formats/icpc/package.hpp"
#include "model/glob.hpp"

namespace gavel::icpc {
namespace {

bool has_built_in_language(const ProgramSource& source) {
    return is_folder(source.path) || !source.language.empty() ||
           contains(split_words(".c .cc .cpp .cxx .c++ .py .py3 .java .kt .rs .go .cs .pas .js"),
                    source.path.extension().native());
}

class SubmissionReader {
public:
    explicit SubmissionReader(Package& package)
        : package_(package),
          root_(package.folder / "submissions"),
          entries_(package.read_map(root_ / "submissions.yaml")) {}

    void read() {
        std::vector<fs::path> folders = programs_in(root_);
        std::stable_partition(folders.begin(), folders.end(),
                              [](const fs::path& folder) { return folder.filename() == "accepted"; });
        package_.warn_of_forbidden_names(root_);
        for (const fs::path& folder : folders) {
            package_.warn_of_forbidden_names(folder);
            if (!is_folder(folder))
                package_.warn("this file makes no promise, so it is not judged",
                              "move it into a folder such as accepted/", folder);
            for (const fs::path& path : programs_in(folder))
                package_.faults.required([&] { add(folder.filename(), path); });
        }
        for (const auto& [glob, entry] : entries_.members())
            if (!used_globs_.contains(glob))
                package_.faults.add_warning(
                    entry.fault(fmt::format("'{}' matches no submission", glob), "give a path below submissions/"));
        if (programs_in(root_ / "accepted").empty())
            package_.warn("there is no accepted submission", "add one here", root_ / "accepted");
    }

private:
    std::vector<Value::Member> entries_for(const fs::path& path) {
        std::vector<Value::Member> matching;
        for (const Value::Member& entry : entries_.members()) {
            if (!glob_matches(entry.first, path.lexically_relative(root_).native())) continue;
            matching.push_back(entry);
            used_globs_.insert(entry.first);
        }
        return matching;
    }

    bool find_promise(const std::string& folder, const std::vector<Value::Member>& entries, Submission& solution) {
        if (std::ranges::none_of(entries, states_rules)) {
            const bool is_partial = folder == "partially_accepted";
            if (!is_partial && expect_tagged_results(folder, solution)) return true;
            if (is_partial && package_.is_scored && !package_.has_legacy_scoring) {
                expect_partial_score(solution);
                return true;
            }
            if (package_.is_legacy() || is_partial) return expect_legacy(folder, solution);
        }
        expect_modern(folder, entries, package_, solution);
        return !entries.empty() || !solution.promise.rules.empty();
    }

    void add(const std::string& folder, const fs::path& path) {
        const std::vector<Value::Member> entries = entries_for(path);
        if (!is_file(path) && !is_folder(path))
            return package_.faults.add_error({"this link leads nowhere", "restore its target, or remove it", path});
        Submission solution{package_.problem.solution_template};
        solution.source.path = path;
        solution.source.language = program_at(path, package_).language;
        if (!find_promise(folder, entries, solution))
            return package_.warn("the format gives this folder no promise, so it is not judged",
                                 "move its programs to a folder such as accepted/", path.parent_path());
        std::string code = asks_for_python2(path) ? "python2" : "";
        bool is_model = false;
        for (const auto& [glob, entry] : entries) {
            code = entry["language"].text_or(code);
            solution.source.entry = entry["entrypoint"].text_or(solution.source.entry);
            is_model = entry["model_solution"].flag_or(is_model);
        }
        const auto language = language_for_code(code);
        if (!code.empty() && !language)
            return package_.warn(fmt::format("this is in {}, which gavel does not run, so it is not judged", code),
                                 "port it to a language that gavel has", path);
        if (language) solution.source.language = *language;
        if (code == "cppgmp") solution.source.flags.emplace_back("-lgmpxx");
        if (code.ends_with("gmp")) solution.source.flags.emplace_back("-lgmp");
        ProblemDefinition& problem = package_.problem;
        if (solution.promise.is_accepted() && has_built_in_language(solution.source) &&
            (is_model || !problem.reference))
            problem.reference = solution.source;
        problem.solutions.push_back(std::move(solution));
    }

    Package& package_;
    const fs::path root_;
    const Value entries_;
    std::set<std::string> used_globs_;
};

}  // namespace

void read_submissions(Package& package) {
    SubmissionReader(package).read();
}

}  // namespace gavel::icpc
