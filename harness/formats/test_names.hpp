#pragma once

#include <optional>
#include <string>
#include <string_view>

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

bool is_sample_name(std::string_view test_name);

/// A help line that lists the conventions.
std::string understood_test_names();

}  // namespace gavel
