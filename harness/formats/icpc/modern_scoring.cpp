#include "formats/icpc/data.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gavel::icpc {
namespace {

using Source = TestPoints::Source;

/// Drafts keep these settings in a map of their own, under other names.
const Value& setting(const DataFolder& folder, std::string_view key, std::string_view draft_key) {
    return folder.own_settings[key] ? folder.own_settings[key] : folder.own_settings["scoring"][draft_key];
}

const Value& stated_maximum(const DataFolder& folder) {
    return setting(folder, "max_score", "score");
}

/// Nothing if it is unbounded.
std::optional<double> maximum_of(const DataFolder& folder, std::optional<double> fallback) {
    const Value& stated = stated_maximum(folder);
    if (!stated) return fallback;
    if (stated.text() == "unbounded") return std::nullopt;
    if (stated.number() < 0) stated.fail("a maximum score cannot be negative", "change it");
    return stated.number();
}

/// Until test_group.yaml came, groups could nest, and score.txt held a factor.
bool is_early_draft(const std::vector<DataFolder>& folders, const Package& package) {
    const auto uses = [&](const char* name) {
        return std::ranges::any_of(folders, [&](const DataFolder& each) { return each.settings_file == name; });
    };
    return package.dialect == Dialect::draft && !uses("test_group.yaml") &&
           (uses("testdata.yaml") || !is_folder(package.folder / "statement"));
}

class ModernScoring {
public:
    ModernScoring(const std::vector<DataFolder>& folders, Package& package)
        : folders_(folders), package_(package), is_early_draft_(is_early_draft(folders, package)) {}

    Scoring read() {
        groups_.push_back({"data"});
        for (const Group::Member& member : folders_.front().members) {
            if (!member.is_group) {
                groups_.front().members.push_back(member);
                continue;
            }
            const DataFolder& folder = folders_[member.index];
            const std::size_t index = add_group(folder, 0);
            if (folder.name == "secret") {
                package_.faults.required([&] { read_group(folder, index, maximum_of(folder, 100), "sum"); });
            } else {
                groups_.front().members.back().counts = false;
                add_tests_below(folder, groups_[index]);
            }
        }
        return {groups_};
    }

private:
    std::size_t add_group(const DataFolder& folder, std::size_t parent) {
        groups_[parent].members.push_back({true, groups_.size()});
        groups_.push_back({folder.name});
        return groups_.size() - 1;
    }

    void add_tests_below(const DataFolder& folder, Group& group) const {
        for (const Group::Member& member : folder.members) {
            if (member.is_group)
                add_tests_below(folders_[member.index], group);
            else
                group.members.push_back(member);
        }
    }

    bool is_test_group(const Group::Member& member, const DataFolder& parent) const {
        if (!member.is_group) return false;
        const bool is_in_draft_secret = package_.dialect == Dialect::draft && parent.name == "secret";
        return is_early_draft_ || is_in_draft_secret || !folders_[member.index].settings_file.empty();
    }

    bool is_static(const Group::Member& member) const {
        return !member.is_group && package_.problem.tests[member.index].static_check;
    }

    /// The folder's groups and tests. A folder in it that is no group only holds more of its tests.
    std::vector<Group::Member> parts_of(const DataFolder& folder) const {
        Group parts;
        for (const Group::Member& member : folder.members) {
            if (member.is_group && !is_test_group(member, folder))
                add_tests_below(folders_[member.index], parts);
            else
                parts.members.push_back(member);
        }
        const auto is_group = [](const Group::Member& part) { return part.is_group; };
        const auto is_test = [&](const Group::Member& part) { return !part.is_group && !is_static(part); };
        if (package_.dialect == Dialect::modern && std::ranges::any_of(parts.members, is_group)) {
            if (folder.name != "secret")
                throw ProblemError("this group holds further groups, which the format does not allow",
                                   "remove the test_group.yaml files below it", folder.path);
            if (std::ranges::any_of(parts.members, is_test))
                throw ProblemError("this folder has both test groups and tests outside them",
                                   "put every test in a folder that has a test_group.yaml", folder.path);
        }
        return parts.members;
    }

    static double static_score(const DataFolder& folder) {
        const Value& score = static_validation_score(folder);
        return score.text_or("pass-fail") == "pass-fail" ? 0 : score.number();
    }

    /// What each part that states no maximum is worth: an equal share of what the others leave.
    std::optional<double> share_of(const DataFolder& folder, const std::vector<Group::Member>& parts,
                                   const Group& group) const {
        if (!group.most) return std::nullopt;
        double left = *group.most;
        int sharers = 0;
        for (const Group::Member& part : parts) {
            if (is_static(part))
                left -= static_score(folder);
            else if (part.is_group && stated_maximum(folders_[part.index]))
                left -= maximum_of(folders_[part.index], 0).value_or(0);
            else
                ++sharers;
        }
        if (group.combine == Group::Combine::min) return is_early_draft_ && left > 0 ? left : *group.most;
        return std::max(left, 0.0) / std::max(sharers, 1);
    }

    TestPoints points_of(const Group& group, std::optional<double> value, bool is_static_check) const {
        TestPoints points{is_early_draft_ && !is_static_check ? Source::checker_factor : Source::checker_up_to_maximum,
                          value.value_or(0)};
        if (!value) points.source = Source::checker;
        if (group.all_or_nothing) points = {Source::checker_forbidden};
        points.forbids_score_on_reject = package_.dialect == Dialect::modern;
        return points;
    }

    void read_group(const DataFolder& folder, std::size_t index, std::optional<double> maximum, const char* usual) {
        read_rules(folder, index, maximum, usual);
        const std::vector<Group::Member> parts = parts_of(folder);
        const std::optional<double> share = share_of(folder, parts, groups_[index]);
        for (const Group::Member& part : parts) {
            if (part.is_group) {
                const std::size_t subgroup = add_group(folders_[part.index], index);
                package_.faults.required([&] { read_subgroup(folders_[part.index], subgroup, share); });
                continue;
            }
            groups_[index].members.push_back(part);
            package_.problem.tests[part.index].points =
                points_of(groups_[index], is_static(part) ? static_score(folder) : share, is_static(part));
        }
        // With no test to fail, every solution would get the points.
        if (parts.empty()) {
            groups_[index].points.reset();
            package_.faults.add_error({"this group has no tests, so it scores nothing", "add some", folder.path});
        }
        // One failed test makes the minimum 0.
        const bool has_groups = std::ranges::any_of(parts, [](const Group::Member& part) { return part.is_group; });
        groups_[index].stops_on_reject = groups_[index].combine == Group::Combine::min && !has_groups;
    }

    /// `share` is absent if its parent is unbounded.
    void read_subgroup(const DataFolder& folder, std::size_t index, std::optional<double> share) {
        const auto maximum = maximum_of(folder, package_.dialect == Dialect::draft ? share : std::nullopt);
        if (share && !maximum)
            throw ProblemError("this group is unbounded, but secret is not", "give it a max_score",
                               folder.path / "test_group.yaml");
        read_group(folder, index, maximum, "pass-fail");
    }

    void add_prerequisite(const std::string& name, const Value& place, std::size_t index) {
        Group& group = groups_[index];
        for (std::size_t earlier = 1; earlier < index; ++earlier)
            if (groups_[earlier].name == name && !group.name.starts_with(name + "/"))
                return group.prerequisites.push_back(earlier);
        const std::vector<TestDefinition>& tests = package_.problem.tests;
        for (std::size_t test = 0; test < tests.size(); ++test)
            if (tests[test].name == name && name < group.name) return group.prerequisite_tests.push_back(test);
        if (name != "sample")
            place.fail(fmt::format("'{}' is not a group that comes before this one", name),
                       "name sample, or an earlier group as in secret/group1");
    }

    void read_rules(const DataFolder& folder, std::size_t index, std::optional<double> maximum, const char* usual) {
        const Value& stated = setting(folder, "score_aggregation", "aggregation");
        const std::string aggregation = stated.text_or(usual);
        if (!contains(Strings{"pass-fail", "sum", "min"}, aggregation))
            stated.fail(fmt::format("'{}' is not a way to aggregate scores", aggregation), "use pass-fail, sum or min");
        Group& group = groups_[index];
        group.least = 0;
        group.most = maximum;
        group.combine = aggregation == "min" ? Group::Combine::min : Group::Combine::sum;
        group.all_or_nothing = aggregation == "pass-fail";
        if (group.all_or_nothing && !maximum)
            throw ProblemError("a pass-fail group cannot be unbounded", "give it a max_score",
                               folder.path / "test_group.yaml");
        if (group.all_or_nothing) group.points = maximum;
        const Value& draft = folder.own_settings["scoring"];
        if (draft) draft.allow_keys({"score", "aggregation", "require-pass", "require_pass"});
        const Value& required =
            setting(folder, "require_pass", draft["require-pass"] ? "require-pass" : "require_pass");
        for (const std::string& name : required.words()) add_prerequisite(name, required, index);
    }

    const std::vector<DataFolder>& folders_;
    Package& package_;
    bool is_early_draft_;
    std::vector<Group> groups_;
};

}  // namespace

Scoring read_modern_scoring(const std::vector<DataFolder>& folders, Package& package) {
    return ModernScoring(folders, package).read();
}

}  // namespace gavel::icpc
