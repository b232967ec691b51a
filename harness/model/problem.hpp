#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "model/job.hpp"
#include "model/promise.hpp"
#include "model/scoring.hpp"

namespace gavel {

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

    /// Whether a generator gives another input for another seed.
    bool is_repeatable() const { return !spec && contains(join(arguments, " "), "{seed}"); }
};

/// By the validator's name, less any extension. The key "" is for the others.
using ValidatorArguments = std::map<std::string, Strings>;

/// A test that runs no solution, but shows its source to a validator.
struct StaticCheck {
    ProgramSource validator;
    Strings arguments{};
};

struct Test {
    std::string name;
    /// Until the tests are prepared, absent if it is generated.
    std::optional<Blob> input{};
    /// Absent if the reference writes it, or if there is none.
    std::optional<Blob> answer{};
    std::optional<Generation> generation{};
    /// The file that defines the test, for messages.
    std::string origin{};
    int origin_line = 0;
    ValidatorArguments validator_arguments{};
    /// For the solution, and put in its folder.
    Strings arguments{};
    std::vector<NamedBlob> files{};
    /// These two stand in place of the problem's.
    std::optional<Strings> referee_arguments{};
    std::optional<Comparator> comparator{};
    TestPoints points{};
    /// If not empty, the SHA-256 that the bytes must have.
    std::string input_digest{};
    std::string answer_digest{};
    std::optional<StaticCheck> static_check{};
};

/// Whether a solution must be within the time limit, or clearly beyond it.
enum class TimingRole { none, within, beyond };

/// How a format derives a time limit from the jury's solutions.
struct TimeRule {
    /// The limit is the slowest time within it, times this, rounded up to a multiple of the resolution.
    double factor = 2;
    Duration resolution = std::chrono::seconds(1);
    /// A solution beyond the limit should take this multiple of it.
    double margin = 1.5;
};

struct Solution {
    ProgramSource source;
    Promise promise{};
    TimingRole timing = TimingRole::none;
    /// Globs over the tests on which it must be within the time limit, whatever its role on the others.
    Strings tests_within_limit{};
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

/// A problem, whatever format it came from.
struct Problem {
    std::string name;
    std::filesystem::path folder;
    Limits limits{};
    std::string input_file{};
    std::string output_file{};
    /// In test order.
    std::vector<Test> tests{};
    std::vector<Solution> solutions{};
    /// Writes the answers that are missing.
    std::optional<ProgramSource> reference{};
    /// Whether the reference must pass the given answers even if it has none to write.
    bool reference_is_named = false;
    bool first_accepted_is_reference = true;
    /// They stand in, in this order, for a reference that does not compile.
    std::vector<ProgramSource> spare_references{};
    Comparator comparator{};
    std::vector<RefereeSource> checkers{};
    std::optional<RefereeSource> interactor{};
    /// For the checkers and the interactor.
    Strings referee_arguments{};
    Limits referee_limits = tool_limits;
    int max_passes = 1;
    /// Whether a solution finds its data files, and those that it is built with, in its current folder.
    bool solutions_see_own_files = false;
    /// Whether the format wants inputs as they lie on disk to be UTF-8 with LF line ends.
    bool requires_clean_inputs = false;
    /// Whether answers are used byte for byte, and not decoded.
    bool raw_answers = false;
    std::optional<Scoring> scoring{};
    /// Whether checkers may give points. It stays when `scoring` is dropped to run only some tests.
    bool allows_points = false;
    std::optional<TimeRule> time_rule{};
    /// If so, `limits.time` is to be found by the rule, from the times of `time_setters`.
    bool time_limit_is_inferred = false;
    std::vector<Solution> time_setters{};
    /// The problem's own tests, which the limit is inferred from, if `tests` has been replaced.
    std::vector<Test> original_tests{};
    /// The jury's files and folders, which a user's source may take nothing from.
    std::vector<std::filesystem::path> jury_paths{};

    /// What a user's source is built with when it is judged on this problem. Its path is empty.
    ProgramSource solution_template{};
    std::optional<std::string> input_spec{};
    std::vector<Validator> validators{};
    /// Where failures may be kept as tests. Empty if the format has no such place.
    std::filesystem::path regressions_folder{};
    /// What loading and judging noticed but could work around. An error among them makes the exit status 2.
    Diagnostics diagnostics{};

    /// The groups go with the tests that they held.
    void replace_tests(std::vector<Test> others) {
        if (original_tests.empty()) original_tests = std::move(tests);
        tests = std::move(others);
        scoring.reset();
    }
};

}  // namespace gavel
