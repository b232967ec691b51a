// The groups of a problem set's problem.
#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "formats/native.hpp"
#include "formats/settings.hpp"
#include "model/glob.hpp"

namespace gavel {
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
        entry.allow_keys({"name", "tests", "points", "scoring", "needs", "input"});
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
        if (entry["input"]) group.input_spec = read_spec(entry["input"]);
        add_members(entry["tests"] ? entry["tests"] : entry["name"], group);
        for (const Group::Member& member : group.members) put_in_group(group, problem_.tests[member.index]);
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
        for (std::size_t i = 0; i < grouped_.size(); ++i)
            if (fs::path(problem_.tests[i].name).parent_path() == "regressions/" + group.name) matched.insert(i);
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

void put_in_group(const Group& group, TestSettings& test) {
    test.group_spec = group.input_spec;
    test.validator_arguments = {{"", {"--group", group.name}}};
}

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
