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
        return {named_program(entry["generator"], generators),
                entry["args"] ? entry["args"].words() : Strings{"{seed}"}};
    }
    if (entry["args"] || (!entry["spec"] && !problem.input_spec))
        entry.fail("'generator' is missing", "give a 'generator', or a 'spec' and no 'args'");
    if (entry["size"]) entry["size"].parsed(parse_input_size);
    return {.generator = {},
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
        for (const fs::path& source : list_folder(entry)) problem.solutions.push_back({{source}, *promise});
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
    read_common_settings(settings, {"reference", "generate", "groups"}, root_of_set(folder) / "checkers", problem);
    const fs::path root = root_of_set(folder);
    problem.jury_paths = {root / "solutions" / full_path(folder).filename(), root / "generators", root / "checkers"};
}

ProblemDefinition load_native_problem(const fs::path& folder) {
    const fs::path root = root_of_set(folder);
    ProblemDefinition problem{{full_path(folder).filename(), folder}};
    problem.regressions_folder = folder / "regressions";
    problem.advice.add_solution = "add one, such as solutions/" + problem.name + "/accepted/solution.cpp";
    problem.advice.add_tests = "add samples/1.in and samples/1.ans, or a 'generate' entry";
    if (is_file(folder / "statement.md")) problem.statement = folder / "statement.md";
    const Value settings = is_file(folder / "problem.yaml") ? load_yaml(folder / "problem.yaml") : Value();
    read_native_settings(settings, folder, problem);

    const fs::path solutions = root / "solutions" / problem.name;
    add_solutions(solutions, problem);

    problem.reference_is_named = bool(settings["reference"]);
    if (problem.reference_is_named) problem.reference = named_program(settings["reference"], solutions);

    problem.tests = find_tests(folder);
    std::set<std::string> names;
    for (const TestDefinition& test : problem.tests) names.insert(test.name);
    for (const Value& entry : settings["generate"].items())
        add_generated_tests(entry, root / "generators" / problem.name, problem, names);
    sort_tests(problem.tests);
    add_native_groups(settings["groups"], problem);
    return problem;
}

namespace {

constexpr std::size_t max_tests_with_copies = 200'000;

class GroupReader {
public:
    explicit GroupReader(ProblemDefinition& problem) : problem_(problem), grouped_(problem.tests.size()) {}

    Scoring read(const Value& entries) {
        for (const Value& entry : entries.items()) add_group(entry);
        std::vector<Group::Member>& members = scoring_.groups.front().members;
        Strings left_over;
        for (std::size_t i = 0; i < grouped_.size(); ++i) {
            if (grouped_[i]) continue;
            members.push_back({false, i});
            if (!glob_matches("{samples,regressions}", problem_.tests[i].name))
                left_over.push_back(problem_.tests[i].name);
        }
        std::sort(members.begin(), members.end(),
                  [&](const auto& a, const auto& b) { return first_test(a) < first_test(b); });
        if (!left_over.empty())
            problem_.diagnostics.push_back(
                warning(fmt::format("no group holds {}, such as {}", count_of(left_over.size(), "test"), left_over[0]),
                        "add them to a group, or they score nothing", entries.fault("").file, entries.line()));
        return scoring_;
    }

private:
    std::size_t first_test(const Group::Member& member) const {
        return member.is_group ? scoring_.groups[member.index].members.front().index : member.index;
    }

    void add_group(const Value& entry) {
        entry.allow_keys({"name", "tests", "points", "scoring", "needs"});
        Group group{.name = entry.at("name").text()};
        if (!is_safe_relative_path(group.name) || indexes_.contains(group.name))
            entry["name"].fail(fmt::format("'{}' cannot name this group", group.name), "use a word that no other has");
        const double points = entry.at("points").number();
        if (points < 0) entry["points"].fail("points cannot be negative", "give 0 or more");
        const std::string policy = entry["scoring"].text_or("all-or-nothing");
        group.all_or_nothing = policy == "all-or-nothing";
        if (!group.all_or_nothing && policy != "per-test")
            entry["scoring"].fail(fmt::format("'{}' is not a way to score", policy), "use all-or-nothing or per-test");
        group.combine = group.all_or_nothing ? Group::Combine::min : Group::Combine::sum;
        for (const std::string& needed : entry["needs"] ? entry["needs"].words() : Strings{}) {
            if (!indexes_.contains(needed))
                entry["needs"].fail(fmt::format("no earlier group is named '{}'", needed), "define it above this one");
            group.prerequisites.push_back(indexes_.at(needed));
        }
        add_members(entry["tests"] ? entry["tests"] : entry["name"], group);
        const double share = group.all_or_nothing ? points : points / static_cast<double>(group.members.size());
        for (const Group::Member& member : group.members)
            problem_.tests[member.index].points = {
                points > 0 ? TestPoints::Source::checker_up_to_maximum : TestPoints::Source::fixed, share};
        indexes_[group.name] = scoring_.groups.size();
        scoring_.groups.front().members.push_back({true, scoring_.groups.size()});
        scoring_.groups.push_back(std::move(group));
    }

    void add_members(const Value& globs, Group& group) {
        std::set<std::size_t> matched;
        for (const std::string& glob : globs.words()) {
            bool matches_any = false;
            for (std::size_t i = 0; i < grouped_.size(); ++i) {
                if (!glob_matches(glob, problem_.tests[i].name)) continue;
                matched.insert(i);
                matches_any = true;
            }
            if (!matches_any)
                globs.fail(fmt::format("no test matches '{}'", glob), "give 'tests' a folder of tests, or a glob");
        }
        if (matched.empty()) globs.fail("this group has no tests", "give 'tests' a folder of tests, or a glob");
        if (problem_.tests.size() + matched.size() > max_tests_with_copies)
            globs.fail("the groups hold more than 200,000 tests in all", "use 'needs' in place of sharing tests");
        for (const std::size_t index : matched) {
            group.members.push_back({false, grouped_[index] ? copy_test(index, group.name) : index});
            grouped_[index] = true;
        }
        std::sort(group.members.begin(), group.members.end(),
                  [](const auto& a, const auto& b) { return a.index < b.index; });
    }

    /// A test has one group and one value, so each further group gets a copy. The judge runs equal tests once.
    std::size_t copy_test(std::size_t index, const std::string& group) {
        TestDefinition copy = problem_.tests[index];
        copy.name = group + "/" + copy.name;
        problem_.tests.push_back(std::move(copy));
        return problem_.tests.size() - 1;
    }

    ProblemDefinition& problem_;
    std::vector<bool> grouped_;
    Scoring scoring_{{Group{.name = problem_.name}}};
    std::map<std::string, std::size_t> indexes_;
};

}  // namespace

void add_native_groups(const Value& entries, ProblemDefinition& problem) {
    const bool is_scored = !entries.items().empty();
    for (Submission& solution : problem.solutions) {
        if (is_scored && solution.promise.is_accepted()) solution.promise.best_score = true;
        if (!is_scored && solution.promise.best_score == false)
            throw ProblemError("this problem has no scores, so nothing is partially accepted",
                               "add 'groups' to problem.yaml, or move this to rejected/", solution.source.path);
    }
    if (!is_scored) return;
    problem.scoring = GroupReader(problem).read(entries);
    problem.allows_points = true;
}

}  // namespace gavel
