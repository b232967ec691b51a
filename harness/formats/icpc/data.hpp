#pragma once

#include "formats/icpc/package.hpp"

namespace gavel::icpc {

/// A folder of data/ that is judged.
struct DataFolder {
    /// Such as "secret/small". Empty for data/ itself.
    std::string name;
    fs::path path;
    /// Empty if it has none.
    std::string settings_file{};
    Value own_settings{};
    /// With those that it inherits.
    Value settings{};
    /// Its tests, by their index in the problem, and its folders, by their index in the list. In test order.
    std::vector<Group::Member> members{};
};

const Value& static_validation_score(const DataFolder& folder);

/// Adds the tests to the problem. The first folder is data/ itself, and a folder comes before those in it.
std::vector<DataFolder> read_data(Package& package);

/// What generators/generators.yaml describes, by paths below data/.
struct ListedData {
    struct Test {
        /// With its origin, and its input or the way to make it.
        TestDefinition test;
        Value settings{};
    };

    /// Those that data/ lacks.
    std::map<std::string, Test> tests{};
    /// The settings of the folders, or null.
    std::map<std::string, Value> folders{};
    /// For the tests that data/ has with no answer.
    std::map<std::string, ProgramSource> answer_writers{};
};

ListedData read_listed_data(Package& package);

/// Makes a group of every folder, and gives each test its points.
Scoring read_legacy_scoring(const std::vector<DataFolder>& folders, Package& package);

/// Makes groups of sample, secret and the test groups in secret, and gives each test its points.
Scoring read_modern_scoring(const std::vector<DataFolder>& folders, Package& package);

}  // namespace gavel::icpc
