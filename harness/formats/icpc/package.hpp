#pragma once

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

/// Reads problem.yaml, and the files that some judges keep the time limit in.
void read_metadata(Package& package);

/// Gavel's name for one of the format's language codes, if it has that language.
std::optional<std::string> language_for_code(const std::string& code);

/// The programs in a folder, without the headers and notes that lie beside them.
std::vector<fs::path> programs_in(const fs::path& folder);

/// With the package's constants, and with the language where the format and gavel read an extension differently.
ProgramSource program_at(const fs::path& path, const Package& package);

bool asks_for_python2(const fs::path& program);

/// A validator or a scorer.
ProgramSource tool_at(const fs::path& path, Package& package);

void read_input_validators(Package& package);
void read_output_validators(Package& package);
/// Puts include/ and the constants in the problem's `solution_template`.
void read_included_files(Package& package);

/// Adds the solutions, and chooses the reference among them. The tests and the included files must have been read.
void read_submissions(Package& package);

/// Whether an entry of submissions.yaml does more than describe its submissions.
bool states_rules(const Value::Member& entry);

/// Sets the promise and the timing role of a folder of submissions/. False if the format has no such folder.
bool expect_legacy(const std::string& folder, Submission& solution);

/// Likewise for partially_accepted, where groups are scored as the later versions say.
void expect_partial_score(Submission& solution);

/// Likewise from DOMjudge's @EXPECTED_RESULTS@ in the source. False if there is none.
bool expect_tagged_results(const std::string& folder, Submission& solution);

/// Sets them from the folder's defaults and the matching entries of submissions.yaml, given with their globs.
void expect_modern(const std::string& folder, const std::vector<Value::Member>& entries, Package& package,
                   Submission& solution);

}  // namespace gavel::icpc
