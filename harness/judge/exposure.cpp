#include "judge/exposure.hpp"

#include <set>

#include "base/files.hpp"

namespace gavel {

void require_hidden_from_solutions(const Problem& problem, const fs::path& cache, const Strings& readable) {
    std::set<fs::path> places{cache};
    std::error_code ignored;
    const auto add_file = [&](const fs::path& file) {
        places.insert(fs::is_symlink(file, ignored) ? file : file.parent_path());
    };
    for (const Test& test : problem.tests) {
        if (test.answer && !test.answer->path().empty()) add_file(test.answer->path());
        if (test.input && !test.input->path().empty()) add_file(test.input->path());
    }
    if (!problem.folder.empty()) places.insert(problem.folder);
    if (problem.reference) places.insert(problem.reference->path);
    // Submissions could read each other.
    for (std::size_t i = 0; problem.solutions.size() > 1 && i < problem.solutions.size(); ++i)
        places.insert(problem.solutions[i].source.path.parent_path());
    std::vector<fs::path> folders;
    for (const std::string& path : readable)
        if (fs::path real = fs::canonical(path, ignored); !real.empty()) folders.push_back(std::move(real));
    for (const fs::path& place : places) {
        const fs::path real = fs::weakly_canonical(full_path(place), ignored);
        for (const fs::path& folder : folders)
            if (is_within(real, folder))
                throw Error("solutions could read this, as they can all of " + folder.native(),
                            place == cache ? "set GAVEL_CACHE to another folder"
                                           : "copy it to another place, such as your home folder",
                            place);
    }
}

}  // namespace gavel
