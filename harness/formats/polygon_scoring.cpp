#include "formats/polygon_scoring.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "formats/xml.hpp"

namespace gavel {
namespace {

using Source = TestPoints::Source;
using GroupIndexes = std::map<std::string, std::size_t>;

bool depends_on(const Scoring& scoring, std::size_t group, std::size_t other, std::set<std::size_t>& seen) {
    if (group == other) return true;
    const auto& needed = scoring.groups[group].prerequisites;
    return seen.insert(group).second && std::any_of(needed.begin(), needed.end(), [&](std::size_t each) {
               return depends_on(scoring, each, other, seen);
           });
}

void add_dependency(const Value& dependency, std::size_t index, const GroupIndexes& indexes, Scoring& scoring) {
    const std::string& name = dependency.at("group").text();
    if (!indexes.contains(name))
        dependency.fail(fmt::format("there is no group named '{}'", name), "name a group of this testset");
    if (std::set<std::size_t> seen; depends_on(scoring, indexes.at(name), index, seen))
        dependency.fail(fmt::format("the group '{}' depends on itself", name), "remove a dependency");
    scoring.groups[index].prerequisites.push_back(indexes.at(name));
}

void apply_policy(const Value& element, bool percent, Group& group, std::vector<Test>& tests) {
    const std::string policy = element["points-policy"].text_or("each-test");
    if (policy == "each-test") return;
    if (policy != "complete-group")
        element.fail(fmt::format("'{}' is not a points policy", policy), "use each-test or complete-group");
    group.all_or_nothing = true;
    double sum = 0;
    int with_points = 0;
    for (const Group::Member& member : group.members) {
        sum += tests[member.index].points.accepted;
        with_points += tests[member.index].points.accepted > 0;
    }
    const double value = polygon_points(element) > 0 ? polygon_points(element) : sum;
    if (!percent && with_points > 1 && std::abs(value - sum) < 1e-6) return;
    // The value is the group's and not any one test's, so the worst test decides what part of it is paid.
    group.combine = Group::Combine::min;
    for (const Group::Member& member : group.members) tests[member.index].points.accepted = value;
}

}  // namespace

double polygon_points(const Value& element) {
    const double points = element["points"].number_or(0);
    if (points < 0) element.fail("points cannot be negative", "give 0 or more");
    return points;
}

void add_polygon_scoring(const Value& groups, const std::vector<PolygonShare>& shares, const PolygonScoringRules& rules,
                         Problem& problem, PackageFaults& faults) {
    Scoring scoring{.groups = {Group{.name = problem.name}},
                    .grader = rules.scorer,
                    .grader_counts_passes = rules.scorer.has_value(),
                    .prerequisites_need_full_score = true};
    GroupIndexes indexes;
    const auto index_of = [&](const std::string& name) {
        if (indexes.try_emplace(name, scoring.groups.size()).second) {
            scoring.groups.front().members.push_back({true, scoring.groups.size()});
            scoring.groups.push_back({.name = name});
        }
        return indexes.at(name);
    };
    for (std::size_t i = 0; i < shares.size(); ++i) {
        const std::size_t group = shares[i].group.empty() ? 0 : index_of(shares[i].group);
        scoring.groups[group].members.push_back({false, i});
        problem.tests[i].points.accepted = shares[i].points.value_or(0);
    }
    const std::vector<Value> elements = xml_children(groups, "group");
    for (const Value& element : elements)
        faults.required([&] {
            const std::size_t index = index_of(element.at("name").text());
            apply_policy(element, rules.checker_gives_percent, scoring.groups[index], problem.tests);
        });
    for (const Value& element : elements)
        for (const Value& dependency : xml_children(element["dependencies"], "dependency"))
            faults.required([&] { add_dependency(dependency, index_of(element.at("name").text()), indexes, scoring); });
    problem.allows_points = rules.scorer.has_value();
    for (std::size_t i = 0; i < shares.size(); ++i) {
        TestPoints& points = problem.tests[i].points;
        if (points.accepted > 0)
            points.source = rules.checker_gives_percent ? Source::checker_percent : Source::checker_up_to_maximum;
        else if (!shares[i].points && rules.checker_gives_points && !rules.checker_gives_percent)
            points.source = Source::checker_or_nothing;
        problem.allows_points |= points.source != Source::fixed;
    }
    if (problem.allows_points) problem.scoring = std::move(scoring);
}

}  // namespace gavel
