#include "formats/loose.hpp"

#include "base/files.hpp"
#include "formats/test_folder.hpp"

namespace gavel {

Problem load_test_folder(const fs::path& path, Cache& /*cache*/) {
    if (!is_folder(path)) throw Error("there is no such folder of tests", "check the path", path);
    Problem problem{.name = full_path(path).filename(), .folder = path, .tests = find_tests(path)};
    if (problem.tests.empty()) throw Error("there are no tests here", "name them 1.in and 1.ans", path);
    return problem;
}

Problem load_tests_beside(const fs::path& source, Cache& cache) {
    return load_test_folder(source.parent_path() / "tests", cache);
}

}  // namespace gavel
