#include "library/hashed_tests.hpp"

#include <algorithm>

#include "base/digest.hpp"
#include "base/files.hpp"

namespace gavel {
namespace {

/// Empty unless every test has both hashes.
std::string key_of_tests(const ProblemDefinition& problem) {
    KeyBuilder key;
    key.add("hashed tests 1");
    for (const TestDefinition& test : problem.tests) {
        if (test.input_digest.empty() || test.answer_digest.empty()) return "";
        key.add(test.name).add(test.input_digest).add(test.answer_digest);
    }
    return problem.tests.empty() ? "" : key.key();
}

fs::path input_in(const fs::path& folder, const TestSettings& test) {
    return folder / "in" / (test.name + ".in");
}
fs::path answer_in(const fs::path& folder, const TestSettings& test) {
    return folder / "out" / (test.name + ".out");
}

}  // namespace

bool take_hashed_tests(ProblemDefinition& problem, Cache& cache) {
    const std::string key = key_of_tests(problem);
    if (key.empty()) return false;
    const auto is_file_of = [](const fs::path& file, const std::string& digest) {
        return is_file(file) && Blob::from_file(file).digest() == digest;
    };
    const auto is_in_problem = [&](const TestDefinition& test) {
        return is_file_of(input_in(problem.folder, test), test.input_digest) &&
               is_file_of(answer_in(problem.folder, test), test.answer_digest);
    };
    const std::optional<CacheEntry> entry =
        std::ranges::all_of(problem.tests, is_in_problem) ? CacheEntry{problem.folder, nullptr} : cache.find(key);
    if (!entry) return false;
    for (TestDefinition& test : problem.tests) {
        test.input = Blob::from_file(input_in(entry->folder, test), entry->lease);
        test.answer = Blob::from_file(answer_in(entry->folder, test), entry->lease);
        test.generation.reset();
    }
    problem.validators.clear();
    problem.reference.reset();
    return true;
}

void keep_hashed_tests(const ProblemDefinition& definition, const PreparedProblem& problem, Cache& cache) {
    const std::string key = key_of_tests(definition);
    if (key.empty() || problem.tests.size() != definition.tests.size()) return;
    TemporaryFolder entry = cache.make_temporary_folder();
    for (const Test& test : problem.tests) {
        if (!test.answer) return;
        write_private_file(input_in(entry.path(), test), *test.input.open());
        write_private_file(answer_in(entry.path(), test), *test.answer->open());
    }
    cache.add(key, std::move(entry));
}

}  // namespace gavel
