#include "formats/icpc/modern_scoring.hpp"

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

class ModernScoring {
public:
    ModernScoring(const std::vector<DataFolder>& folders, Package& package) : folders_(folders), package_(package) {}

    Scoring read() {
        groups_.push_back({"data"});
        for (const Group::Member& member : folders_.front().members) {
            const DataFolder& folder = folders_[member.index];
            const std::size_t index = add_group(folder, 0);
            if (folder.name == "secret") {
                package_.faults.required([&] { read_secret(folder, index); });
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

    bool is_test_group(const Group::Member& member) const {
        return member.is_group && (folders_[member.index].has_settings_file || package_.dialect == Dialect::draft);
    }

    void read_secret(const DataFolder& secret, std::size_t index) {
        const auto maximum = maximum_of(secret, 100);
        const auto is_group = [&](const Group::Member& member) { return is_test_group(member); };
        if (std::none_of(secret.members.begin(), secret.members.end(), is_group))
            return read_tests(secret, index, maximum, "sum");
        if (!std::all_of(secret.members.begin(), secret.members.end(), is_group))
            throw Error("this folder has both test groups and tests outside them",
                        "put every test in a folder that has a test_group.yaml", shown_path(secret.path));
        read_rules(secret, index, maximum, "sum");
        const auto share = package_.dialect == Dialect::draft ? draft_share(secret, groups_[index]) : std::nullopt;
        for (const Group::Member& member : secret.members) {
            const DataFolder& folder = folders_[member.index];
            const std::size_t group = add_group(folder, index);
            package_.faults.required([&] {
                const auto own = maximum_of(folder, share);
                if (maximum && !own)
                    throw Error("this group is unbounded, but secret is not", "give it a max_score",
                                shown_path(folder.path / "test_group.yaml"));
                read_tests(folder, group, own, "pass-fail");
            });
        }
    }

    /// In a draft, the groups that state no maximum share what the others leave.
    std::optional<double> draft_share(const DataFolder& secret, const Group& group) const {
        if (!group.most || group.combine == Group::Combine::min) return group.most;
        double left = *group.most;
        int sharers = 0;
        for (const Group::Member& member : secret.members) {
            left -= maximum_of(folders_[member.index], 0).value_or(0);
            sharers += !stated_maximum(folders_[member.index]);
        }
        return std::max(left, 0.0) / std::max(sharers, 1);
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
            throw Error("a pass-fail group cannot be unbounded", "give it a max_score",
                        shown_path(folder.path / "test_group.yaml"));
        if (group.all_or_nothing) group.points = maximum;
        const Value& required = setting(folder, "require_pass", "require_pass");
        for (const std::string& name : required.words()) {
            std::size_t found = 1;
            while (found < index && (groups_[found].name != name || name == "secret")) ++found;
            if (found < index)
                group.prerequisites.push_back(found);
            else if (name != "sample")
                required.fail(fmt::format("'{}' is not a group that comes before this one", name),
                              "name sample, or an earlier group as in secret/group1");
        }
    }

    void read_tests(const DataFolder& folder, std::size_t index, std::optional<double> maximum, const char* usual) {
        read_rules(folder, index, maximum, usual);
        Group& group = groups_[index];
        add_tests_below(folder, group);
        // With no test to fail, every solution would get the points.
        if (group.members.empty()) {
            group.points.reset();
            package_.faults.add_error(
                {"this group has no tests, so it scores nothing", "add some", shown_path(folder.path)});
        }
        // One failure makes the minimum 0.
        group.stops_on_reject = group.combine == Group::Combine::min;
        const double shares = group.stops_on_reject ? 1 : static_cast<double>(group.members.size());
        for (const Group::Member& member : group.members)
            package_.problem.tests[member.index].points =
                group.all_or_nothing ? TestPoints{Source::checker_forbidden}
                : maximum            ? TestPoints{Source::checker_up_to_maximum, *maximum / shares}
                                     : TestPoints{Source::checker};
    }

    const std::vector<DataFolder>& folders_;
    Package& package_;
    std::vector<Group> groups_;
};

}  // namespace

Scoring read_modern_scoring(const std::vector<DataFolder>& folders, Package& package) {
    return ModernScoring(folders, package).read();
}

}  // namespace gavel::icpc
