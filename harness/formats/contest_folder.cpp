#include "formats/contest_folder.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "formats/test_folder.hpp"

namespace gavel {
namespace {

bool is_name_letter(char c) {
    return (ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z') || (c & 0x80) != 0;
}

/// As A1, A_0 and A/1 are after A, and AB1 is not. A short number alone, as in 1.in, is just a test's number.
bool is_named_after(const std::string& name, const std::string& stem) {
    if (stem.empty() || !ascii_lower(name).starts_with(ascii_lower(stem))) return false;
    if (name.size() == stem.size()) return stem.size() > 2 || !std::ranges::all_of(stem, is_digit);
    const char next = name[stem.size()];
    return !is_name_letter(next) && !(is_digit(next) && is_digit(stem.back()));
}

/// As contests name their problems: A, or D2.
bool is_problem_label(const std::string& stem) {
    return !stem.empty() && stem.size() <= 2 && ascii_lower(stem[0]) >= 'a' && ascii_lower(stem[0]) <= 'p' &&
           (stem.size() == 1 || is_digit(stem[1]));
}

std::vector<fs::path> sources_in(const fs::path& folder) {
    static const Strings helpers = split_words(
        "brute check checker example gen generator input interactor random sample stress test tests validator");
    std::vector<fs::path> files = list_folder(folder);
    std::erase_if(files, [](const fs::path& file) {
        return !is_named_like_a_source(file.filename().native()) ||
               contains(helpers, ascii_lower(file.stem().native()));
    });
    return files;
}

/// The longest stem that a name is after, in lower case. Empty if there is none.
std::string longest_stem_of(const std::string& name, const Strings& stems) {
    std::string longest;
    for (const std::string& stem : stems) {
        if (stem.size() > longest.size() && is_named_after(name, stem)) longest = ascii_lower(stem);
    }
    return longest;
}

Strings stems_of(const std::vector<fs::path>& files) {
    Strings stems;
    for (const fs::path& file : files) stems.push_back(file.stem());
    return stems;
}

}  // namespace

std::vector<fs::path> sources_with_own_tests(const fs::path& folder, const std::vector<TestDefinition>& tests) {
    std::vector<fs::path> sources = sources_in(folder);
    std::erase_if(sources, [&](const fs::path& source) {
        const std::string stem = source.stem();
        return std::ranges::none_of(tests, [&](const TestDefinition& test) { return is_named_after(test.name, stem); });
    });
    return sources;
}

void keep_tests_of(const fs::path& source, std::vector<TestDefinition>& tests) {
    const std::string stem = source.stem();
    Strings problems = stems_of(sources_with_own_tests(full_path(source).parent_path(), tests));
    // A1.in is a test of A, even beside a second try that is named A1.cpp.
    const auto is_a_test_of_another = [all = problems, &tests](const std::string& problem) {
        const auto is_below = [&](const TestDefinition& test) {
            return test.name.size() > problem.size() && is_named_after(test.name, problem);
        };
        return std::ranges::none_of(tests, is_below) && std::ranges::any_of(all, [&](const std::string& other) {
                   return other.size() < problem.size() && is_named_after(problem, other);
               });
    };
    std::erase_if(problems, is_a_test_of_another);
    // B1.in is not for A.cpp, even before there is a B.cpp.
    for (const TestDefinition& test : tests) {
        const std::string letter = test.name.substr(0, 1);
        if (is_problem_label(stem) && is_problem_label(letter) && is_named_after(test.name, letter) &&
            !contains(problems, letter))
            problems.push_back(letter);
    }
    // A_brute.py goes with A, and brute.py with the only problem there is.
    std::string own = longest_stem_of(stem, problems);
    std::set<std::string> present;
    for (const std::string& problem : problems) present.insert(ascii_lower(problem));
    if (own.empty() && present.size() == 1 && !is_problem_label(stem)) return;
    std::erase_if(tests, [&](const TestDefinition& test) {
        const std::string problem = longest_stem_of(test.name, problems);
        return !problem.empty() && problem != own;
    });
}

}  // namespace gavel
