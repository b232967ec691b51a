#include "perf/git.hpp"

#include "base/files.hpp"
#include "sandbox/process.hpp"

namespace gavel {
namespace {

/// Takes the files that could be the source or its headers out into "$1", through an index of its own.
constexpr const char* export_script = R"(
    set -e
    export GIT_INDEX_FILE="$1.index"
    target=$1 commit=$2
    cd "$3"
    shift 3
    git read-tree "$commit"
    git ls-files -z -- "$@" '*.[hH]*' '*.[cC]' '*.cc' '*.cpp' '*.cxx' '*.in[cl]' '*.[it]pp' '*.tcc' |
        git checkout-index -z --stdin --ignore-skip-worktree-bits --prefix="$target/"
)";

std::optional<std::string> ask_git(const fs::path& folder, const Strings& question) {
    Strings command{"git", "--no-optional-locks", "-C", folder};
    append(command, question);
    const ToolResult result = run_tool(command);
    return result.succeeded ? std::optional(std::string(trim(result.output))) : std::nullopt;
}

}  // namespace

GitState git_state(const fs::path& folder) {
    const auto commit = find_on_path("git") ? ask_git(folder, {"rev-parse", "--verify", "HEAD"}) : std::nullopt;
    if (!commit) return {};
    return {*commit, !ask_git(folder, {"status", "--porcelain", "--untracked-files=no"}).value_or("").empty()};
}

std::optional<ProgramSource> source_at_revision(const ProgramSource& source, const std::string& revision,
                                                const fs::path& copy) {
    const fs::path file = fs::canonical(source.path);
    const auto top = ask_git(file.parent_path(), {"rev-parse", "--show-toplevel"});
    if (!top)
        throw RequestError("this is not in a git repository", "commit it, or use --save and --baseline NAME",
                           source.path);
    const auto commit = ask_git(*top, {"rev-parse", "--verify", "--end-of-options", revision + "^{commit}"});
    if (!commit)
        throw RequestError("git knows no revision '" + revision + "'",
                           "check the name; in CI, fetch it first (fetch-depth: 0)");

    Strings command{"/bin/sh", "-c",    export_script, "sh",
                    copy,      *commit, *top,          ":(literal)" + file.lexically_relative(*top).native()};
    for (const fs::path& folder : source.include_folders)
        if (is_within(full_path(folder), *top))
            command.push_back(":(literal)" + full_path(folder).lexically_relative(*top).native());
    if (const ToolResult result = run_tool(command); !result.succeeded)
        throw RequestError("cannot read " + revision + " from git: " + std::string(trim(result.errors)),
                           "check the repository", *top);

    ProgramSource old = source;
    old.boundary = "/";
    old.path = copy / file.lexically_relative(*top);
    for (fs::path& folder : old.include_folders)
        if (const fs::path moved = copy / full_path(folder).lexically_relative(*top);
            is_within(full_path(folder), *top) && !list_folder(moved).empty())
            folder = moved;
    return fs::exists(old.path) ? std::optional(old) : std::nullopt;
}

}  // namespace gavel
