#include "formats/test_folder.hpp"

#include <algorithm>

#include "base/files.hpp"

namespace gavel {

std::vector<Test> find_tests(const fs::path& folder) {
    std::vector<Test> tests;
    for (const fs::path& file : list_files_below(folder)) {
        if (file.extension() != ".in") continue;
        Test test{.name = file.lexically_relative(folder).replace_extension(),
                  .input = Blob::from_file(file),
                  .origin = file};
        if (const fs::path answer = fs::path(file).replace_extension(".ans"); is_file(answer))
            test.answer = Blob::from_file(answer);
        tests.push_back(std::move(test));
    }
    sort_tests(tests);
    return tests;
}

void sort_tests(std::vector<Test>& tests) {
    const auto natural = [](const Test& a, const Test& b) { return natural_less(a.name, b.name); };
    std::sort(tests.begin(), tests.end(), natural);
    std::stable_partition(tests.begin(), tests.end(), [](const Test& test) { return test.name.starts_with("sample"); });
}

}  // namespace gavel
