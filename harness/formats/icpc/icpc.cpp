#include "formats/load.hpp"

#include <algorithm>

#include "formats/icpc/data.hpp"
#include "formats/icpc/package.hpp"

namespace gavel {
namespace icpc {
namespace {

const Value* first_setting(const std::vector<DataFolder>& folders, std::string_view keys) {
    for (const DataFolder& folder : folders)
        for (const std::string& key : split_words(keys))
            if (folder.own_settings[key]) return &folder.own_settings[key];
    return nullptr;
}

/// Packages of the drafts' time often kept the legacy keys, so the keys decide and not the version.
Scoring read_scoring(const std::vector<DataFolder>& folders, Package& package) {
    const Value* legacy = first_setting(folders, "on_reject grading grader_flags accept_score reject_score range");
    const Value* modern = first_setting(folders, "max_score score_aggregation require_pass scoring");
    if (modern && package.is_legacy())
        modern->fail("the legacy format has no such key as max_score, score_aggregation, require_pass or scoring",
                     "set problem_format_version in problem.yaml, or use accept_score and grader_flags");
    if (modern && legacy)
        legacy->fail(
            "legacy scoring keys (on_reject, grading, grader_flags, accept_score, reject_score, range) are mixed with "
            "later ones",
            "use one kind");
    package.has_legacy_scoring = package.is_legacy() || legacy;
    return (package.has_legacy_scoring ? read_legacy_scoring : read_modern_scoring)(folders, package);
}

void read_tests(Package& package) {
    const std::vector<DataFolder> folders = read_data(package);
    ProblemDefinition& problem = package.problem;

    if (problem.tests.empty())
        throw ProblemError("this package has no tests", "add secret/1.in and secret/1.ans", package.folder / "data");
    if (!problem.tests.back().name.starts_with("secret/"))
        package.warn("there are no secret tests, so only the samples are judged", "add some",
                     package.folder / "data/secret");
    // For inputs that are not the package's own, as in a stress test.
    problem.comparator = problem.tests.back().comparator.value_or(problem.comparator);
    problem.referee_arguments = problem.tests.back().referee_arguments.value_or(Strings{});
    problem.allows_points = package.is_scored;
    if (package.is_scored) problem.scoring = read_scoring(folders, package);
}

/// The format leaves the default to the judge. The usual one is raised where the jury's own answers would break it.
std::uint64_t default_output_limit(const std::vector<TestDefinition>& tests) {
    constexpr std::uint64_t usual = 8 * mib;
    std::uint64_t largest = 0;
    for (const TestDefinition& test : tests) largest = std::max(largest, test.answer ? test.answer->size() : 0);
    return largest <= usual ? usual : 2 * largest;
}

void warn_of_unused_validators(Package& package) {
    const std::vector<TestDefinition>& tests = package.problem.tests;
    if (!entries_of(package.folder / "static_validator").empty() &&
        std::ranges::none_of(tests, [](const TestDefinition& test) { return test.static_check.has_value(); }))
        package.warn("this validator is not run, since no group asks for it",
                     "set static_validation_score in a test_group.yaml", package.folder / "static_validator");
    if (!entries_of(package.folder / "answer_validators").empty())
        package.warn("gavel does not run this kind of validator", "check what it checks with another tool",
                     package.folder / "answer_validators");
}

}  // namespace
}  // namespace icpc

bool is_icpc_package(const fs::path& folder) {
    if (!is_file(folder / "problem.yaml") && !is_file(folder / "domjudge-problem.ini"))
        return is_folder(folder / "data/secret");
    const Strings parts{"data", "submissions", "problem_statement", "statement"};
    return std::ranges::any_of(parts, [&](const std::string& part) { return is_folder(folder / part); });
}

bool is_plainly_icpc_package(const fs::path& folder) {
    const fs::path settings = folder / "problem.yaml";
    // The text is not parsed, so that a mistake in it is left for a loader to report.
    return is_file(settings) && is_folder(folder / "data/secret") &&
           (is_folder(folder / "submissions") || contains(read_text_file(settings), "problem_format_version"));
}

ProblemDefinition load_icpc_package(const fs::path& folder) {
    using namespace icpc;
    Package package(folder);
    for (const auto read : {read_metadata, read_input_validators, read_output_validators, read_included_files,
                            read_tests, warn_of_unused_validators, read_submissions})
        package.faults.required([&] { read(package); });
    ProblemDefinition problem = std::move(package.problem);
    package.faults.finish(problem);
    problem.first_accepted_is_reference = false;
    problem.advice = {"add one, such as submissions/accepted/solution.cpp",
                      "add data/secret/1.in and data/secret/1.ans", "add a program to input_validators/"};
    // A name in several languages is a map.
    const Value& name = package.settings["name"].is_map() ? package.settings["name"]["en"] : package.settings["name"];
    if (name.kind() == Value::Kind::text) problem.title = name.text();
    for (const char* part : {"problem_statement", "statement"})
        if (is_folder(folder / part)) problem.statement = folder / part;
    for (const std::string& key : split_words("uuid author credits source source_url license rights_owner"))
        if (package.settings[key].kind() == Value::Kind::text) problem.credits[key] = package.settings[key].text();
    if (!package.is_scored) problem.secret_folder = folder / "data/secret";
    problem.raw_answers = true;
    problem.solutions_see_own_files = true;
    problem.requires_clean_inputs = true;
    for (const std::string& part :
         split_words("submissions generators data graders solution output_validator output_validators input_validators "
                     "input_format_validators answer_validators static_validator input_visualizer output_visualizer"))
        problem.jury_paths.push_back(folder / part);
    const bool knows_answers =
        std::ranges::all_of(problem.tests, [](const TestDefinition& test) { return test.answer.has_value(); });
    if (problem.limits.output_bytes == 0 && knows_answers)
        problem.limits.output_bytes = default_output_limit(problem.tests);
    return problem;
}

}  // namespace gavel
