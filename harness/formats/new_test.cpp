#include "formats/new_test.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "base/files.hpp"
#include "formats/loose.hpp"
#include "formats/test_folder.hpp"

namespace gavel {
namespace {

/// What the name of each test starts with, less its number, if that is the source's own name.
std::string prefix_for(const ProblemDefinition& problem, const fs::path& source) {
    const std::string stem = source.stem();
    for (const TestDefinition& test : problem.tests) {
        if (!ascii_lower(test.name).starts_with(ascii_lower(stem))) continue;
        const char next = test.name.size() > stem.size() ? test.name[stem.size()] : '_';
        if (is_digit(next) && !is_digit(stem.back())) return test.name.substr(0, stem.size());
        if (contains("/_-", std::string(1, next))) return test.name.substr(0, stem.size()) + next;
    }
    return "";
}

}  // namespace

fs::path next_test_file(const ProblemDefinition& problem, const fs::path& source) {
    if (!is_folder(problem.folder))
        throw RequestError("--save cannot add a test to this file", "add it there, or name a folder with --tests",
                           problem.folder);
    fs::path folder = problem.folder;
    std::string prefix = prefix_for(problem, source);
    if (problem.tests.empty()) {
        const bool has_other_tests = !find_tests_directly_in(folder).empty();
        const std::string stem = source.stem();
        // A letter or two is the name of one of a contest's problems.
        if (has_other_tests || stem.size() <= 2 || !find_tests(folder / "tests").empty())
            prefix = stem + (is_digit(stem.back()) ? "_" : "");
        if (!has_other_tests) folder /= "tests";
    }
    std::int64_t number = 1;
    for (const TestDefinition& test : problem.tests) {
        if (test.name.starts_with(prefix))
            number = std::max(
                number, std::min<std::int64_t>(to_integer(test.name.substr(prefix.size())).value_or(0), INT32_MAX) + 1);
    }
    const auto file = [&](const char* extension) {
        return (folder / fmt::format("{}{}.{}", prefix, number, extension)).lexically_normal();
    };
    while (fs::exists(file("in")) || fs::exists(file("ans")) || fs::exists(file("out"))) ++number;
    return file("in");
}

}  // namespace gavel
