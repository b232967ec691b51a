#include "perf/versions.hpp"

#include <algorithm>

#include "base/files.hpp"

namespace gavel {
namespace {

/// What a commit does to its first parent.
struct CommitChanges {
    Strings parents;
    std::set<std::string> file_names{};
    /// It removes a file, or changes a link or a submodule, so names do not tell what it reaches.
    bool may_reach_anything = false;
};

/// The newest first.
std::vector<std::pair<std::string, CommitChanges>> commits_between(const Repository& repository,
                                                                   const std::string& from, const std::string& to) {
    std::vector<std::pair<std::string, CommitChanges>> commits;
    std::string pairs;
    for (const std::string& line :
         split_lines(repository.ask({"rev-list", "--first-parent", "--parents", to, "^" + from, "--"}))) {
        const Strings hashes = split_words(line);
        commits.push_back({hashes.front(), {{hashes.begin() + 1, hashes.end()}}});
        pairs += hashes.front() + (hashes.size() > 1 ? " " + hashes[1] : "") + '\n';
    }
    // Each commit's hash, then for each file ":old-mode new-mode old new status" and its path.
    const Strings words = split(repository.ask({"diff-tree", "--stdin", "-r", "-z", "--raw", "--always", "--no-renames",
                                                "--ignore-submodules=none"},
                                               pairs),
                                '\0');
    for (std::size_t i = 0, next = 0; i + 1 < words.size(); ++i) {
        if (!words[i].starts_with(':')) ++next;
        if (!words[i].starts_with(':')) continue;
        CommitChanges& changes = commits.at(next - 1).second;
        const Strings facts = split_words(words[i].substr(1));
        changes.may_reach_anything |=
            !facts.at(1).starts_with("10") || !(facts[0].starts_with("10") || facts[0] == "000000");
        changes.file_names.insert(fs::path(words[++i]).filename());
    }
    return commits;
}

}  // namespace

VersionFinder::VersionFinder(const ProgramSource& source, const Context& context)
    : source_(source),
      context_(context),
      tree_(Repository::around(path_in_repository(source.path).parent_path()), context.loader, context.cache) {
    source_.path = path_in_repository(source.path);
    if (is_file(source_.path)) text_ = read_text_file(source_.path);
    try {
        tree_.lend_untracked_files(*context.loader.load(source_));
    } catch (const SubmissionError&) {
        // The commits may be sound although the work tree is not.
    }
}

ProgramPtr VersionFinder::load_at(const std::string& commit) {
    context_.cancellation.throw_if_requested();
    tree_.check_out(commit);
    if (!tree_.has(source_.path)) {
        const auto is_there_later = [&](const fs::path& file) {
            return later_files_ ? later_files_->contains(file) : fs::exists(file);
        };
        source_.path = tree_.earlier_name(source_.path, text_, tree_.files_gone(is_there_later)).value_or(source_.path);
    }
    if (!tree_.has(source_.path)) return nullptr;
    later_files_ = tree_.files();
    try {
        ProgramPtr program = tree_.load(source_, context_.diagnostics);
        text_ = program->files.front().content.read();
        return program;
    } catch (const SubmissionError&) {
        return nullptr;
    }
}

std::vector<ProgramVersion> VersionFinder::between(const std::string& from, const std::string& to) {
    const auto commits = commits_between(repository(), from, to);
    if (commits.empty() && from != to)
        throw RequestError("the range ends before it starts", "put the older commit first, as in v1.0..HEAD");
    context_.progress.begin("reading commits", commits.size());
    std::vector<ProgramVersion> versions;
    ProgramPtr program = load_at(to);
    std::set<std::string> names = program ? tree_.file_names_of(*program) : std::set<std::string>();
    for (const auto& [commit, changes] : commits) {
        context_.progress.advance();
        const bool is_oldest = commit == commits.back().first;
        const bool touches_it =
            std::ranges::any_of(changes.file_names, [&](const std::string& name) { return names.contains(name); });
        if (program && !is_oldest && !touches_it && !changes.may_reach_anything) continue;
        const ProgramPtr before = load_at(is_oldest ? from : changes.parents.front());
        const bool is_same =
            before && program ? have_same_inputs(*before, *program, context_.loader.languages()) : before == program;
        if (!is_same) versions.push_back({commit, program, changes.parents});
        program = before;
        if (program) names = tree_.file_names_of(*program);
    }
    versions.push_back({from, program});
    std::ranges::reverse(versions);
    return versions;
}

}  // namespace gavel
