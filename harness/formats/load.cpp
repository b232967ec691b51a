#include "formats/load.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "formats/native.hpp"

namespace gavel {

std::vector<fs::path> find_problems(const fs::path& path, Cache& /*cache*/) {
    if (!fs::exists(path)) throw Error("there is no such folder", "check the path", path);
    if (is_native_problem(path)) return {path};
    std::vector<fs::path> found;
    for (const fs::path& folder : list_folder(path / "testdata"))
        if (is_native_problem(folder)) found.push_back(folder);
    if (found.empty())
        throw Error("there is no problem here", "name a problem set's root, or testdata/<problem>", path);
    return found;
}

Problem load_problem(const fs::path& folder) {
    return load_native_problem(folder);
}

Problem load_single_problem(const fs::path& path, Cache& cache) {
    const std::vector<fs::path> folders = find_problems(path, cache);
    if (folders.size() > 1)
        throw Error(fmt::format("there are {} problems here", folders.size()),
                    "name one, such as " + shown_path(folders.front()), path);
    return load_problem(folders.front());
}

}  // namespace gavel
