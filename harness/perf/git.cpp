#include "perf/git.hpp"

#include <unistd.h>
#include <ctime>

#include "base/files.hpp"
#include "base/units.hpp"
#include "sandbox/process.hpp"

namespace gavel {
namespace {

/// A hook's variables name its own repository and index, by paths from its own folder.
Strings environment_for_git() {
    static const Strings of_a_repository =
        split_words("GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_PREFIX GIT_COMMON_DIR GIT_IMPLICIT_WORK_TREE");
    Strings environment;
    for (char** variable = environ; *variable; ++variable) {
        if (!contains(of_a_repository, split(*variable, '=').front())) environment.emplace_back(*variable);
    }
    return environment;
}

ToolResult run_git(const Strings& options, const Strings& question, std::string_view input) {
    const auto git = find_on_path("git");
    if (!git) throw MachineError("git is not installed", "install it, or use --save and --baseline NAME");
    Strings command{*git, "--no-optional-locks"};
    append(command, options);
    append(command, question);
    MemoryReader given(input);
    const Fd in = sealed_memory_file(given), out = make_memory_file(), errors = make_memory_file();
    const bool succeeded = Process(command, in.get(), out.get(), errors.get(), environment_for_git()).wait();
    return {succeeded, read_all(out), std::string(trim(read_all(errors)))};
}

}  // namespace

Repository Repository::around(const fs::path& folder) {
    const ToolResult found = run_git({"-C", folder}, {"rev-parse", "--show-toplevel"}, "");
    if (!found.succeeded || found.output.empty())
        throw RequestError("git finds no repository to read here: " + found.errors,
                           "commit the source, or use --save and --baseline NAME", folder);
    const fs::path top = fs::canonical(found.output.substr(0, found.output.size() - 1));
    return {top, {"-C", top}};
}

std::string Repository::ask(const Strings& question, std::string_view input) const {
    ToolResult result = run_git(options_, question, input);
    if (!result.succeeded)
        throw RequestError("git " + question.front() + " failed: " + result.errors, "check the repository", top_);
    return std::move(result.output);
}

std::optional<std::string> Repository::try_ask(const Strings& question) const {
    const ToolResult result = run_git(options_, question, "");
    return result.succeeded ? std::optional(std::string(trim(result.output))) : std::nullopt;
}

std::string Repository::commit_named(const std::string& revision) const {
    const ToolResult found =
        run_git(options_, {"rev-parse", "--verify", "--end-of-options", revision + "^{commit}"}, "");
    if (!found.succeeded)
        throw RequestError("git knows no revision '" + revision + "': " + found.errors,
                           "check the name; in CI, fetch it first (fetch-depth: 0)");
    return std::string(trim(found.output));
}

GitState Repository::state_of(const std::string& commit) const {
    Strings lines = split_lines(ask({"rev-list", "-1", "--format=%ct%n%s", commit, "--"}));
    lines.resize(3);
    return {commit, false, utc_text(to_integer(lines[1]).value_or(0)) + "Z",
            to_integer(trim(ask({"rev-list", "--count", commit, "--"}))).value_or(0), lines[2]};
}

std::optional<Repository> Repository::submodule(const std::string& path, const std::string& commit) const {
    std::vector<Repository> candidates;
    if (fs::exists(top_ / path / ".git")) candidates.push_back({top_ / path, {"-C", top_ / path}});
    // One that has been moved or removed, or that a linked work tree has not checked out, is still kept here.
    if (const auto shared = try_ask({"rev-parse", "--git-common-dir"})) {
        std::vector<fs::path> folders = list_folder(top_ / *shared / "modules");
        folders.insert(folders.begin(), top_ / *shared / "modules" / path);
        for (const fs::path& folder : folders) {
            if (is_file(folder / "HEAD"))
                candidates.push_back({top_ / path, {"--git-dir", folder, "--work-tree", folder}});
        }
    }
    const auto found = std::ranges::find_if(candidates, [&](const Repository& each) {
        return each.try_ask({"cat-file", "-e", commit + "^{commit}"}).has_value();
    });
    return found == candidates.end() ? std::nullopt : std::optional(*found);
}

GitState git_state(const fs::path& folder) {
    try {
        const Repository repository = Repository::around(folder);
        GitState state = repository.state_of(repository.commit_named("HEAD"));
        state.dirty = !repository.ask({"status", "--porcelain", "--untracked-files=no"}).empty();
        return state;
    } catch (const Error&) {
        return {};
    }
}

}  // namespace gavel
