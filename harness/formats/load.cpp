#include "formats/load.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "formats/native.hpp"

namespace gavel {
namespace {

struct Format {
    bool (*recognises)(const fs::path& folder);
    ProblemDefinition (*load)(const fs::path& folder);
};

constexpr Format native_format{is_native_problem, load_native_problem};

/// The first that recognises a folder reads it.
constexpr Format package_formats[] = {
    {is_icpc_package, load_icpc_package},
    {is_polygon_package, load_polygon_package},
    {is_library_checker_problem, load_library_checker_problem},
};

constexpr int max_folder_depth = 6, max_archive_depth = 2;

const Format* package_format_of(const fs::path& folder) {
    for (const Format& format : package_formats)
        if (format.recognises(folder)) return &format;
    return nullptr;
}

const Format* format_of(const fs::path& folder) {
    // A package may be kept in a folder that merely happens to be named testdata.
    if (native_format.recognises(folder) && (has_native_solutions(folder) || !is_plainly_a_package(folder)))
        return &native_format;
    return package_format_of(folder);
}

class ProblemSearch {
public:
    explicit ProblemSearch(Archives& archives) : archives_(archives) {}

    std::vector<fs::path> below(const fs::path& path) {
        if (is_archive(path))
            search_folder(archives_.unpack(path), 0, 1);
        else
            search_folder(path, 0, 0);
        return found_;
    }

private:
    void search_folder(const fs::path& folder, int depth, int archive_depth) {
        std::error_code error;
        if (!is_folder(folder) || !seen_.insert(fs::canonical(folder, error)).second) return;
        if (format_of(folder)) return found_.push_back(folder);
        const std::size_t before = found_.size();
        for (const fs::path& problem : list_folder(folder / "testdata"))
            if (is_native_problem(problem)) found_.push_back(problem);
        if (found_.size() > before || depth == max_folder_depth) return;
        for (const fs::path& entry : list_folder(folder)) {
            if (!is_archive(entry)) search_folder(entry, depth + 1, archive_depth);
            // An archive beside its own unpacked folder is the same problem again.
            else if (archive_depth < max_archive_depth && !format_of(folder / entry.stem()))
                search_archive(entry, depth + 1, archive_depth + 1);
        }
    }

    void search_archive(const fs::path& archive, int depth, int archive_depth) {
        try {
            search_folder(archives_.unpack(archive), depth, archive_depth);
        } catch (const Error&) {
            // It fails when its turn comes to be loaded, so that the other problems are still judged.
            found_.push_back(archive);
        }
    }

    Archives& archives_;
    std::set<fs::path> seen_;
    std::vector<fs::path> found_;
};

}  // namespace

bool is_plainly_a_package(const fs::path& folder) {
    // ICPC's problem.yaml and data/ are names that gavel's own layouts use too.
    if (is_file(folder / "problem.yaml") || is_icpc_package(folder)) return is_plainly_icpc_package(folder);
    return package_format_of(folder) != nullptr;
}

std::vector<fs::path> find_problems(const fs::path& path, Archives& archives) {
    if (!fs::exists(path)) throw RequestError("there is no such folder", "check the path", path);
    std::vector<fs::path> found = ProblemSearch(archives).below(path);
    if (found.empty() && is_file(path))
        throw RequestError("this is a file, not a problem",
                           is_archive(path) ? "if it holds only tests, give it to gavel test with --tests"
                                            : "to judge a source, use gavel test",
                           path);
    if (found.empty())
        throw RequestError("there is no problem here",
                           "name a problem set's root, testdata/<problem>, a package, or a folder of packages", path);
    return found;
}

ProblemDefinition load_problem(const fs::path& folder) {
    if (const Format* format = format_of(folder)) return format->load(folder);
    throw RequestError("cannot unpack this archive", "name it alone to see why", folder);
}

ProblemDefinition load_single_problem(const fs::path& path, Archives& archives) {
    const std::vector<fs::path> folders = find_problems(path, archives);
    if (folders.size() > 1)
        throw RequestError(
            fmt::format("there are {} problems here", folders.size()),
            is_archive(path) ? "unpack it, and name one" : "name one, such as " + shown_path(folders.front()), path);
    return load_problem(folders.front());
}

}  // namespace gavel
