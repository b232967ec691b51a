#include "formats/icpc/data.hpp"

#include <fmt/core.h>

#include "formats/icpc/package.hpp"

namespace gavel::icpc {
namespace {

/// Whether a setting with two values has the one that is not its default.
bool chooses(const Value& setting, const std::string& other, const std::string& usual) {
    const std::string word = setting.text_or(usual);
    if (word != other && word != usual)
        setting.fail(fmt::format("'{}' is not allowed here", word), fmt::format("use {} or {}", usual, other));
    return word == other;
}

void read_range(const Value& range, Group& group) {
    if (!range) return;
    const Strings ends = range.words();
    const auto is_bound = [](const std::string& end) {
        return to_number(end) || contains(Strings{"inf", "+inf", "-inf"}, ascii_lower(end));
    };
    if (ends.size() != 2 || !is_bound(ends[0]) || !is_bound(ends[1]))
        range.fail("a range is two numbers", "write it as in '0 100' or '-inf +inf'");
    group.least = to_number(ends[0]);
    group.most = to_number(ends[1]);
    if (group.least && group.most && *group.least > *group.most) range.fail("this range is empty", "swap its ends");
    if (group.members.empty()) group.least = group.most = std::nullopt;
}

void read_grader_flags(const DataFolder& folder, const std::vector<DataFolder>& folders, Group& group) {
    using enum Group::Combine;
    using enum Group::Ruling;
    const std::map<std::string, Group::Combine> combines{{"sum", sum}, {"avg", average}, {"min", min}, {"max", max}};
    const std::map<std::string, Group::Ruling> rulings{{"first_error", first_error},
                                                       {"worst_error", worst_error},
                                                       {"no_errors", worst_error},
                                                       {"always_accept", always_accept}};
    const Value& flags = folder.settings["grader_flags"];
    for (const std::string& flag : flags.words()) {
        if (combines.contains(flag)) {
            group.combine = combines.at(flag);
        } else if (rulings.contains(flag)) {
            group.ruling = rulings.at(flag);
        } else if (flag == "accept_if_any_accepted") {
            group.accept_if_any_accepted = true;
        } else if (flag == "ignore_sample") {
            for (Group::Member& member : group.members)
                member.counts = !member.is_group || folders[member.index].name != "sample";
        } else {
            flags.fail(fmt::format("the default grader has no flag '{}'", flag),
                       "use sum, avg, min, max, first_error, worst_error, always_accept, accept_if_any_accepted or "
                       "ignore_sample");
        }
    }
}

ProgramSource find_scorer(Package& package) {
    const std::vector<fs::path> graders = programs_in(package.folder / "graders");
    if (graders.size() != 1)
        throw ProblemError(fmt::format("'grading: custom' needs one grader, but there are {}", graders.size()),
                           "keep exactly one program here", package.folder / "graders");
    return tool_at(graders.front(), package);
}

class LegacyScoring {
public:
    LegacyScoring(const std::vector<DataFolder>& folders, Package& package)
        : folders_(folders),
          package_(package),
          general_(package.settings[package.settings["scoring"] ? "scoring" : "grading"]) {}

    Scoring read() {
        scoring_.rejection_has_no_score = true;
        package_.faults.required([&] { scoring_.lower_is_better = chooses(general_["objective"], "min", "max"); });
        for (const DataFolder& folder : folders_) {
            Group group{.name = folder.name.empty() ? "data" : folder.name,
                        .members = folder.members,
                        .ruling = Group::Ruling::worst_error};
            package_.faults.required([&] { read_range(setting(folder, "range"), group); });
            package_.faults.required([&] { read_grading(folder, group); });
            package_.faults.required([&] { give_points(folder); });
            scoring_.groups.push_back(std::move(group));
        }
        return scoring_;
    }

private:
    /// The oldest packages have these settings in problem.yaml.
    const Value& setting(const DataFolder& folder, std::string_view key) const {
        return folder.settings[key] ? folder.settings[key] : general_[key];
    }

    void read_grading(const DataFolder& folder, Group& group) {
        const Value& on_reject = folder.settings["on_reject"];
        group.stops_on_reject =
            on_reject ? !chooses(on_reject, "continue", "break") : general_["on_reject"].text_or("") != "grade";
        if (!chooses(folder.settings["grading"], "custom", "default"))
            return read_grader_flags(folder, folders_, group);
        if (!scoring_.scorer) scoring_.scorer = find_scorer(package_);
        if (!group.members.empty()) group.scorer_arguments = folder.settings["grader_flags"].words();
    }

    void give_points(const DataFolder& folder) {
        const TestPoints points{
            package_.validator_gives_scores ? TestPoints::Source::checker : TestPoints::Source::checker_if_given,
            setting(folder, "accept_score").number_or(1), setting(folder, "reject_score").number_or(0)};
        for (const Group::Member& member : folder.members)
            if (!member.is_group) package_.problem.tests[member.index].points = points;
    }

    const std::vector<DataFolder>& folders_;
    Package& package_;
    const Value& general_;
    Scoring scoring_;
};

}  // namespace

Scoring read_legacy_scoring(const std::vector<DataFolder>& folders, Package& package) {
    return LegacyScoring(folders, package).read();
}

}  // namespace gavel::icpc
