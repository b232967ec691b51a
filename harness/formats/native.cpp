#include "formats/native.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "formats/settings.hpp"
#include "formats/test_folder.hpp"
#include "model/glob.hpp"
#include "model/promise.hpp"
#include "spec/spec.hpp"

namespace gavel {
namespace {

constexpr std::int64_t max_generated_tests = 100'000;

fs::path root_of_set(const fs::path& problem) {
    return (problem / "../..").lexically_normal();
}

Generation read_generation(const Value& entry, const fs::path& generators, const ProblemDefinition& problem) {
    if (entry["generator"]) {
        if (entry["spec"] || entry["size"])
            entry.fail("'spec' and 'size' do not go with a 'generator'", "remove one or the other");
        if (entry["args"].is_map())
            entry["args"].fail("YAML reads this as a map", R"(put it in quotes: args: "{seed}")");
        ProgramSource generator = named_program(entry["generator"], generators);
        share_headers(root_of_set(problem.folder), generator);
        return {generator, entry["args"] ? entry["args"].words() : Strings{"{seed}"}};
    }
    if (entry["args"] || (!entry["spec"] && !problem.input_spec))
        entry.fail("'generator' is missing", "give a 'generator', or a 'spec' and no 'args'");
    if (entry["size"]) entry["size"].parsed(parse_input_size);
    return {.generator = ProgramSource(),
            .spec = entry["spec"] ? read_spec(entry["spec"]) : problem.input_spec,
            .size = entry["size"].text_or("random")};
}

void add_generated_tests(const Value& entry, const fs::path& generators, ProblemDefinition& problem,
                         std::set<std::string>& names) {
    entry.allow_keys({"name", "generator", "args", "spec", "size", "count"});
    const std::string& group = entry.at("name").text();
    if (!is_safe_relative_path(group))
        entry["name"].fail(fmt::format("'{}' cannot name tests", group), "use a plain word such as random");
    const std::int64_t count = entry["count"] ? entry["count"].integer() : 1;
    if (count < 1 || count > max_generated_tests - std::ssize(problem.tests))
        entry["count"].fail(
            fmt::format("the count must be at least 1, and a problem has at most {} tests", max_generated_tests),
            "change it");
    Generation generation = read_generation(entry, generators, problem);
    for (std::int64_t number = 1; number <= count; ++number) {
        const std::string name = fmt::format("{}/{}", group, number);
        if (!names.insert(name).second)
            entry.fail(fmt::format("there is already a test named {}", name), "choose another name");
        generation.seed = sha256_prefix(name) >> 33;
        problem.tests.push_back({{name, entry.fault("").file, entry.line()}, {}, {}, generation});
    }
}

void add_solutions(const fs::path& folder, ProblemDefinition& problem) {
    for (const fs::path& entry : list_folder(folder)) {
        if (!is_folder(entry)) {
            if (!contains(Strings{".md", ".txt", ".h", ".hpp", ".build"}, entry.extension().native()))
                problem.diagnostics.push_back(warning("this file makes no promise, so it is not judged",
                                                      "move it into a folder such as accepted/", entry));
            continue;
        }
        const std::string name = entry.filename();
        const auto promise = native_promise(name);
        if (!promise)
            throw ProblemError(fmt::format("'{}' is not a promise", name),
                               fmt::format("did you mean '{}'?", nearest_word(name, native_promise_names())), entry);
        for (const fs::path& source : list_folder(entry)) {
            Submission solution{problem.solution_template, *promise};
            solution.source.path = source;
            if (promise->is_accepted()) solution.timing = Submission::Timing::within;
            if (name == "time_limit_exceeded") solution.timing = Submission::Timing::beyond;
            problem.solutions.push_back(std::move(solution));
        }
    }
}

void add_expected_scores(const Value& entries, const fs::path& folder, ProblemDefinition& problem) {
    for (const auto& [name, entry] : entries.members()) {
        entry.allow_keys({"score"});
        if (!problem.scoring) entry.fail("this problem has no scores", "add 'groups', or remove 'expect'");
        Strings names;
        bool matches_any = false;
        for (Submission& solution : problem.solutions) {
            names.push_back(solution.source.path.lexically_relative(folder));
            if (names.back() != name && !glob_matches(name, names.back())) continue;
            solution.promise.rules.push_back({.score = read_score_range(entry.at("score"))});
            matches_any = true;
        }
        if (!matches_any)
            entry.fail(fmt::format("there is no solution '{}'", name),
                       names.empty() ? "add it" : fmt::format("did you mean '{}'?", nearest_word(name, names)));
    }
}

}  // namespace

bool is_native_problem(const fs::path& folder) {
    return is_folder(folder) && full_path(folder).parent_path().filename() == "testdata";
}

bool has_native_solutions(const fs::path& folder) {
    return is_folder(root_of_set(folder) / "solutions" / full_path(folder).filename());
}

void read_native_settings(const Value& settings, const fs::path& folder, ProblemDefinition& problem) {
    const fs::path root = root_of_set(folder);
    read_common_settings(settings, {"reference", "generate", "groups", "validator", "grader", "expect"},
                         root / "checkers", problem);
    read_native_programs(settings, root, problem);
    if (!problem.solution_template.grader_script.empty())
        problem.solution_template.module_name = replace_all(full_path(folder).filename().native(), "-", "_");
    problem.jury_paths = {root / "solutions" / full_path(folder).filename(), root / "generators", root / "checkers"};
}

ProblemDefinition load_native_problem(const fs::path& folder) {
    const fs::path root = root_of_set(folder);
    ProblemDefinition problem{{full_path(folder).filename(), folder}};
    problem.regressions_folder = folder / "regressions";
    problem.advice.add_solution = "add one, such as solutions/" + problem.name + "/accepted/solution.cpp";
    problem.advice.add_tests = "add samples/1.in and samples/1.ans, or a 'generate' entry";
    problem.advice.add_input_rules = "add 'input' or 'validator' to its problem.yaml";
    if (is_file(folder / "statement.md")) problem.statement = folder / "statement.md";
    const Value settings = is_file(folder / "problem.yaml") ? load_yaml(folder / "problem.yaml") : Value();
    read_native_settings(settings, folder, problem);

    const fs::path solutions = root / "solutions" / problem.name;
    add_solutions(solutions, problem);

    problem.reference_is_named = bool(settings["reference"]);
    if (problem.reference_is_named) {
        problem.reference = problem.solution_template;
        problem.reference->path = named_program(settings["reference"], solutions).path;
    }

    problem.tests = find_tests(folder);
    std::set<std::string> names;
    for (const TestDefinition& test : problem.tests) names.insert(test.name);
    for (const Value& entry : settings["generate"].items())
        add_generated_tests(entry, root / "generators" / problem.name, problem, names);
    sort_tests(problem.tests);
    add_native_groups(settings["groups"], problem);
    add_expected_scores(settings["expect"], solutions, problem);
    return problem;
}

}  // namespace gavel
