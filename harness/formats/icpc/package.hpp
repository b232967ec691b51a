#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/value.hpp"
#include "formats/package_faults.hpp"
#include "model/problem.hpp"

namespace gavel::icpc {

enum class Dialect { legacy, draft, modern };

/// A package while it is being read: what problem.yaml says of the other parts, and the faults so far.
struct Package {
    explicit Package(const fs::path& root) : folder(root), problem{{full_path(root).filename(), root}} {}

    const fs::path folder;
    ProblemDefinition problem;
    PackageFaults faults{};
    Value settings{};
    Dialect dialect = Dialect::legacy;
    bool is_scored = false;
    bool is_interactive = false;
    bool has_custom_validator = false;
    bool validator_gives_scores = false;
    bool has_legacy_scoring = false;
    std::map<std::string, std::string> constants{};

    bool is_legacy() const { return dialect == Dialect::legacy; }
    /// Whether the problem is interactive or multi-pass.
    bool has_dialogue() const { return is_interactive || problem.max_passes > 1; }

    void warn(std::string message, std::string help, const fs::path& file);
    void warn_of_unknown_keys(const Value& map, const Strings& known);

    /// Warns of the folder's entries that are ignored for their names.
    void warn_of_forbidden_names(const fs::path& parent);
    /// A map with the constants filled in. Null if the file is missing or faulty.
    Value read_map(const fs::path& file);
};

/// The entries that the format does not ignore, in lexicographic order.
std::vector<fs::path> entries_of(const fs::path& folder);

/// Gives a test the arguments that its settings hold for the solution and the validators. Without a custom output
/// validator, that one's arguments become the test's comparator.
void apply_arguments(const Value& settings, Package& package, TestDefinition& test);

}  // namespace gavel::icpc
