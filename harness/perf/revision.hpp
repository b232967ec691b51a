#pragma once

#include "base/files.hpp"
#include "judge/context.hpp"
#include "perf/git.hpp"

namespace gavel {

/// Whether two programs would give the compiler the same text and flags, wherever their files lie.
bool have_same_inputs(const Program& a, const Program& b, const Languages& languages);

/// Where git has a source: by its own name in the real folder, or else where it links to.
fs::path path_in_repository(const fs::path& source);

/// A copy of a repository's code as it was at one commit, with its submodules and links. The work tree and the index
/// are never touched. Every path in this interface is one of the work tree.
class RevisionTree {
public:
    RevisionTree(Repository repository, const ProgramLoader& loader, Cache& cache)
        : repository_(std::move(repository)), loader_(loader), folder_(cache.make_temporary_folder()) {}

    const Repository& repository() const { return repository_; }

    /// Writes only what differs from the commit before.
    void check_out(const std::string& commit);

    /// The files of this program that git does not track, but for its main one, will serve every commit.
    void lend_untracked_files(const Program& current);

    fs::path copy_of(const fs::path& path) const { return folder_.path() / full_path(path).relative_path(); }
    /// Whether git neither tracks nor ignores it.
    bool is_new(const fs::path& file);
    bool has(const fs::path& path) const { return fs::exists(copy_of(path)); }
    /// Whether the work tree's file is as it was, or is one that git does not track.
    bool is_unchanged(const fs::path& file);
    /// The files of this commit that `later` lacks, which tells whether a path exists at a later time.
    std::vector<fs::path> files_gone(const std::function<bool(const fs::path&)>& later) const;
    std::set<fs::path> files() const;
    /// The one among the files that is most like a source of that name and text, if it is half alike.
    std::optional<fs::path> earlier_name(const fs::path& source, const std::string& text,
                                         const std::vector<fs::path>& gone) const;

    /// The program that the source was. It warns once of each untracked file that it takes.
    ProgramPtr load(ProgramSource source, Diagnostics& warnings);
    /// The names of its files, and of those that they link to.
    std::set<std::string> file_names_of(const Program& program) const;

private:
    struct Entry {
        std::string object;
        bool is_link = false;
        /// An index into `sources_`.
        std::size_t repository = 0;
    };
    using Listing = std::map<fs::path, Entry>;

    fs::path original_of(const fs::path& copy) const;
    void list(const Repository& repository, const std::string& commit, Listing& listing);
    void write(const Listing& files) const;
    void write_lent_files();
    bool is_tracked(const fs::path& file);

    Repository repository_;
    const ProgramLoader& loader_;
    TemporaryFolder folder_;
    Listing listing_;
    std::vector<Repository> sources_;
    /// The submodules whose commit is not on this machine.
    std::vector<fs::path> missing_submodules_;
    std::optional<std::set<fs::path>> tracked_;
    std::optional<std::set<fs::path>> new_;
    std::set<fs::path> lent_;
    std::set<fs::path> written_loans_;
    std::set<fs::path> told_loans_;
    std::set<fs::path> used_files_;
    std::map<fs::path, bool> unchanged_;
};

}  // namespace gavel
