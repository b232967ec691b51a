#pragma once

#include "model/job.hpp"
#include "model/promise.hpp"
#include "model/scoring.hpp"

namespace gavel {

/// A program that is handed in to be judged, by a user or by a problem's jury.
struct Submission {
    /// Whether it must be within the time limit, or clearly beyond it.
    enum class Timing { none, within, beyond };

    /// A file or a folder, whose extension decides the language.
    static Submission at(const fs::path& path) { return {{path}}; }
    /// The main file comes first. Without a language, its extension decides.
    static Submission in_memory(std::string id, std::string language, std::vector<NamedBlob> files) {
        return {.source = {.path = {}, .language = std::move(language), .files = std::move(files)},
                .id = std::move(id)};
    }

    ProgramSource source;
    Promise promise = Promise();
    Timing timing = Timing::none;
    /// Globs over the tests on which it must be within the time limit, whatever its timing on the others.
    Strings tests_within_limit{};
    /// What results call it. If empty, they use its path.
    std::string id{};
    /// If set, the source has been read already, perhaps as it was at another time.
    ProgramPtr loaded{};
};

/// How a test's input is made.
struct Generation {
    ProgramSource generator;
    /// "{seed}" stands for the seed.
    Strings arguments{};
    std::uint32_t seed = 0;
    /// If set, the input is drawn from this spec, at this size, and there is no generator.
    std::optional<std::string> spec{};
    std::string size = "random";
    /// If set, the generator writes the input to the first of these files, and may write other tests' in the same run.
    Strings output_files{};

    /// If it writes this file too, that is the answer.
    std::string answer_file{};
    /// How many later seeds it may try after a failure.
    int retries = 0;

    /// Whether a generator prints another input for another seed.
    bool is_repeatable() const { return !spec && output_files.empty() && contains(join(arguments, " "), "{seed}"); }
};

/// By the validator's name, less any extension. The key "" is for the others.
using ValidatorArguments = std::map<std::string, Strings>;

/// What a test has both as it is defined and once it is prepared.
struct TestSettings {
    std::string name{};
    /// The file that defines the test.
    Location origin{};
    int origin_line = 0;
    bool is_sample = false;
    ValidatorArguments validator_arguments{};
    /// For the solution, and put in its folder.
    Strings arguments{};
    std::vector<NamedBlob> files{};
    /// These two stand in place of the problem's.
    std::optional<Strings> referee_arguments{};
    std::optional<Comparator> comparator{};
    TestPoints points{};
    /// The spec that its group sets, beside the problem's.
    std::optional<std::string> group_spec{};
};

/// A test that runs no solution, but shows its source to a validator.
struct StaticCheck {
    ProgramSource validator;
    Strings arguments{};
};

struct TestDefinition : TestSettings {
    /// Absent if it is generated.
    std::optional<Blob> input{};
    /// Absent if the reference writes it, or if there is none.
    std::optional<Blob> answer{};
    std::optional<Generation> generation{};
    std::optional<StaticCheck> static_check{};
    /// If not empty, the SHA-256 that the bytes must have.
    std::string input_digest{};
    std::string answer_digest{};
    /// Writes its answer in place of the problem's reference.
    std::optional<ProgramSource> answer_writer{};
};

/// How a format derives a time limit from the jury's solutions.
struct TimeRule {
    /// The limit is the slowest time within it, times this, rounded up to a multiple of the resolution.
    double factor = 2;
    Duration resolution = std::chrono::seconds(1);
    /// A solution beyond the limit should take this multiple of it.
    double margin = 1.5;
};

struct RefereeSource {
    ProgramSource source;
    Protocol protocol = Protocol::testlib;
};

/// A program that reads an input and says whether it is legal.
struct Validator {
    ProgramSource source;
    std::vector<int> legal_codes{0, 42};
    bool takes_arguments = true;
    /// Its folder holds its own data files and the test's, and it gets the solution's arguments after its own.
    bool sees_test_files = false;
};

/// Compile flags from a file of settings.
struct SavedFlags {
    Strings words;
    /// What their paths are relative to.
    fs::path folder;
};

/// How the author adds what a problem lacks, in the words of its format.
struct FormatAdvice {
    std::string add_solution = "add one";
    std::string add_tests = "add some";
    std::string add_input_rules = "add 'input' to its problem.yaml";
};

/// How solutions are run and judged. A problem has these both as it is defined and once it is prepared.
struct ProblemRules {
    std::string name{};
    fs::path folder{};
    Limits limits{};
    std::string input_file{};
    std::string output_file{};
    Comparator comparator{};
    int max_passes = 1;
    /// Whether a solution finds its data files, and those that it is built with, in its current folder.
    bool solutions_see_own_files = false;
    /// Whether answers are used byte for byte, and not decoded.
    bool raw_answers = false;
    std::optional<Scoring> scoring{};
    /// Whether checkers may give points. It stays when `scoring` is dropped to run only some tests.
    bool allows_points = false;
    std::optional<TimeRule> time_rule{};
    /// If so, preparing the problem finds `limits.time` by the rule.
    bool time_limit_is_inferred = false;
    std::optional<std::string> input_spec{};
};

/// A problem as its files state it, whatever their format. Nothing changes it once its loader has returned it.
struct ProblemDefinition : ProblemRules {
    /// Empty if the problem has none but its name.
    std::string title{};
    /// The file or folder of its statement, or empty.
    fs::path statement{};
    /// Its licence, source and the like, under the keys of an ICPC problem.yaml.
    std::map<std::string, std::string> credits{};
    /// In test order.
    std::vector<TestDefinition> tests{};
    /// The jury's.
    std::vector<Submission> solutions{};
    /// Writes the answers that are missing.
    std::optional<ProgramSource> reference{};
    /// Whether the reference must pass the given answers even if it has none to write.
    bool reference_is_named = false;
    bool first_accepted_is_reference = true;
    std::vector<RefereeSource> checkers{};
    std::optional<RefereeSource> interactor{};
    /// For the checkers and the interactor.
    Strings referee_arguments{};
    Limits referee_limits = tool_limits;
    std::vector<Validator> validators{};
    /// Whether the format wants inputs as they lie on disk to be UTF-8 with LF line ends.
    bool requires_clean_inputs = false;
    /// The jury's files and folders, which a user's source may take nothing from.
    std::vector<fs::path> jury_paths{};
    /// What a user's source is built with when it is judged on this problem. Its path is empty.
    ProgramSource solution_template{};
    /// For every solution, the jury's or a user's.
    std::vector<SavedFlags> flags{};
    /// Where failures may be kept as tests. Empty if the format has no such place.
    fs::path regressions_folder{};
    /// Where a package that is not scored takes new tests, if its format lets them be added as files.
    fs::path secret_folder{};
    FormatAdvice advice{};
    /// The faults in its files that the loader could work around.
    Diagnostics diagnostics{};
};

}  // namespace gavel
