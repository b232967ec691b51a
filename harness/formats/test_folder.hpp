#pragma once

#include "model/problem.hpp"

namespace gavel {

enum class TestRole { input, answer };

/// What the path of a file says of its part in a test.
struct TestFileName {
    TestRole role = TestRole::input;
    /// The path less whatever marks the role.
    std::string name;
    /// The same for an input and its answer, in any letter case.
    std::string key;
    /// False for a name such as notes.txt or output.txt, which counts only if it has a partner.
    bool certain = true;
};

/// Takes a path below the test folder. Nothing for a source, a statement or the like.
std::optional<TestFileName> read_test_file_name(std::string_view path);

/// The role that a folder such as input/ or out/ gives to its files.
std::optional<TestRole> role_of_folder(std::string_view name);

bool is_named_like_a_source(std::string_view file);
bool is_sample_name(std::string_view test_name);

/// A help line that lists the conventions.
std::string understood_test_names();

/// The tests below a folder, in test order: samples first, then natural order. May be empty.
std::vector<TestDefinition> find_tests(const fs::path& folder);

/// The same for a folder that holds other things too: only its own files, and a pair such as input/ and output/.
std::vector<TestDefinition> find_tests_directly_in(const fs::path& folder);

void sort_tests(std::vector<TestDefinition>& tests);

}  // namespace gavel
