// The tests of an exported package, with their groups and their settings.
#include <fmt/core.h>
#include <algorithm>
#include <cmath>

#include "base/digest.hpp"
#include "formats/export/parts.hpp"

namespace gavel::exporting {
namespace {

/// A group as both versions of the format can score it.
struct Subtask {
    std::string name;
    std::vector<const Test*> tests{};
    double points = 0;
    /// If not, its tests share the points equally.
    bool is_all_or_nothing = true;
    /// The groups of the problem that it comes from and that it needs, by index.
    std::size_t group = 0;
    std::vector<std::size_t> prerequisites{};
};

/// Flattens a problem's groups.
class SubtaskFinder {
public:
    explicit SubtaskFinder(const ProblemExport& exported) : exported_(exported), scoring_(*exported.problem.scoring) {}

    std::vector<Subtask> find() {
        if (scoring_.scorer || scoring_.lower_is_better)
            refuse("a scoring program, or a score that is to be low", scoring_.groups.front());
        add(0, {}, true);
        std::ranges::stable_sort(subtasks_, {}, &Subtask::group);
        return subtasks_;
    }

private:
    [[noreturn]] void refuse(const std::string& feature, const Group& group) const {
        exported_.refuse(fmt::format("{}, as in the group '{}'", feature, group.name),
                         "score groups all-or-nothing or per test");
    }

    void add(std::size_t index, std::vector<std::size_t> prerequisites, bool counts) {
        const Group& group = scoring_.groups[index];
        append(prerequisites, group.prerequisites);
        if (!group.prerequisite_tests.empty()) refuse("a group that needs a single test", group);
        const bool is_sum = group.combine == Group::Combine::sum && !group.all_or_nothing;
        std::map<double, std::vector<const Test*>> by_value;
        for (const Group::Member& member : group.members) {
            if (member.is_group && !is_sum && group.members.size() > 1) refuse("groups that do not add up", group);
            if (member.is_group) {
                add(member.index, prerequisites, counts && member.counts);
                continue;
            }
            const Test& test = exported_.problem.tests[member.index];
            if (test.points.is_unbounded() || test.points.rejected != 0)
                refuse("points with no maximum, or for a rejected output", group);
            by_value[counts && member.counts ? test.points.accepted : 0].push_back(&test);
        }
        if (!by_value.empty()) add_subtasks(index, by_value, prerequisites, counts);
    }

    void add_subtasks(std::size_t index, const std::map<double, std::vector<const Test*>>& by_value,
                      const std::vector<std::size_t>& prerequisites, bool counts) {
        const Group& group = scoring_.groups[index];
        Subtask whole{.name = index == 0 ? "other" : fs::path(group.name).filename(),
                      .group = index,
                      .prerequisites = prerequisites};
        double sum = 0;
        for (const auto& [value, tests] : by_value) {
            append(whole.tests, tests);
            sum += value * static_cast<double>(tests.size());
        }
        std::ranges::sort(whole.tests);
        if (sum > 0 && (group.combine == Group::Combine::max ||
                        (group.stops_on_reject && group.combine != Group::Combine::min && !group.all_or_nothing)))
            refuse("points for the best test, or for those before a failure", group);
        if (group.all_or_nothing || group.combine == Group::Combine::min) {
            whole.points =
                counts ? group.points.value_or(group.combine == Group::Combine::min ? by_value.begin()->first : sum)
                       : 0;
            subtasks_.push_back(whole);
            return;
        }
        const double divisor = group.combine == Group::Combine::average ? static_cast<double>(whole.tests.size()) : 1;
        for (const auto& [value, tests] : by_value)
            subtasks_.push_back({whole.name, tests, value * static_cast<double>(tests.size()) / divisor,
                                 value == 0 || tests.size() == 1, index, prerequisites});
    }

    const ProblemExport& exported_;
    const Scoring& scoring_;
    std::vector<Subtask> subtasks_;
};

std::string numbered_name(std::size_t index, std::size_t total, std::string_view name) {
    return fmt::format("{:0{}}-{}", index + 1, std::to_string(total).size(), replace_all(allowed_name(name), ".", "-"));
}

/// Validators of the format are strict about white space that a spec lets pass.
std::string without_loose_white_space(const std::string& input, const Spec& spec) {
    if (!loose_white_space(input, &spec)) return input;
    std::string text;
    for (const std::string& line : split_lines(input)) text += line.substr(0, line.find_last_not_of(" \t") + 1) + '\n';
    while (text.ends_with("\n\n") && loose_white_space(text, &spec)) text.pop_back();
    return text;
}

class DataWriter {
public:
    DataWriter(const ProblemExport& exported, PackageFiles& files) : exported_(exported), files_(files) {}

    ValidatorGroups write() {
        std::vector<const Test*> samples, secret;
        for (const Test& test : exported_.problem.tests) (test.is_sample ? samples : secret).push_back(&test);
        if (secret.empty()) exported_.refuse("a problem whose tests are all samples", "add a test that is not one");
        if (!samples.empty())
            add_folder("sample", samples,
                       is_legacy() && exported_.problem.scoring
                           ? "on_reject: continue\naccept_score: 0\nrange: 0 0\ngrader_flags: first_error\n"
                           : "");
        if (exported_.problem.scoring)
            add_subtasks();
        else
            add_folder("secret", secret, "");
        return groups_;
    }

private:
    bool is_legacy() const { return exported_.is_legacy; }

    void add_settings(const std::string& folder, const std::string& text) {
        if (!text.empty())
            files_.push_back(
                text_file((fs::path("data") / folder / (is_legacy() ? "testdata.yaml" : "test_group.yaml")), text));
    }

    void add_subtasks() {
        std::vector<Subtask> subtasks = SubtaskFinder(exported_).find();
        for (Subtask& subtask : subtasks)
            if (subtask.points == 0) std::erase_if(subtask.tests, [](const Test* test) { return test->is_sample; });
        std::erase_if(subtasks, [](const Subtask& subtask) { return subtask.tests.empty(); });
        double total = 0;
        for (std::size_t i = 0; i < subtasks.size(); ++i) {
            Subtask& subtask = subtasks[i];
            if (std::abs(subtask.points - std::round(subtask.points)) < 1e-6)
                subtask.points = std::round(subtask.points);
            subtask.name = "secret/" + numbered_name(i, subtasks.size(), subtask.name);
            const std::string requirements = meet_prerequisites(subtask, subtasks);
            add_folder(subtask.name, subtask.tests,
                       (is_legacy() ? legacy_scoring(subtask) : modern_scoring(subtask)) + requirements);
            total += subtask.points;
        }
        if (!is_legacy()) return add_settings("secret", fmt::format("max_score: {}\nscore_aggregation: sum\n", total));
        add_settings("", fmt::format("on_reject: continue\nrange: 0 {}\ngrader_flags: ignore_sample\n", total));
        add_settings("secret",
                     fmt::format("on_reject: continue\nrange: 0 {}\ngrader_flags: sum always_accept\n", total));
    }

    /// Where the format cannot name a prerequisite, an all-or-nothing group takes its tests in.
    std::string meet_prerequisites(Subtask& subtask, const std::vector<Subtask>& all) const {
        Strings required;
        for (const std::size_t group : subtask.prerequisites) {
            if (std::ranges::count(all, group, &Subtask::group) == 0 && is_legacy())
                exported_.refuse("a group that needs the samples, or a group of groups",
                                 "export it with --format icpc");
            if (std::ranges::count(all, group, &Subtask::group) == 0 &&
                !exported_.problem.scoring->groups[group].name.starts_with("sample"))
                exported_.refuse("a group that needs a group of groups", "name the groups in it");
            if (std::ranges::count(all, group, &Subtask::group) == 0) required.emplace_back("sample");
        }
        for (const Subtask& needed : all) {
            if (std::ranges::count(subtask.prerequisites, needed.group) == 0) continue;
            if (!is_legacy() && needed.is_all_or_nothing && needed.prerequisites.empty() && &needed < &subtask) {
                required.push_back(needed.name);
                continue;
            }
            if (!subtask.is_all_or_nothing)
                exported_.refuse(fmt::format("the group '{}', which is scored per test and needs another",
                                             exported_.problem.scoring->groups[subtask.group].name),
                                 "score both all-or-nothing");
            take_in(needed, all, subtask);
        }
        return required.empty() ? "" : "require_pass: " + yaml_of(required) + '\n';
    }

    static void take_in(const Subtask& needed, const std::vector<Subtask>& all, Subtask& subtask) {
        for (const Test* test : needed.tests)
            if (std::ranges::count(subtask.tests, test) == 0) subtask.tests.push_back(test);
        for (const Subtask& other : all)
            if (std::ranges::count(needed.prerequisites, other.group) > 0) take_in(other, all, subtask);
    }

    std::string modern_scoring(const Subtask& subtask) const {
        if (subtask.points != std::round(subtask.points))
            exported_.refuse(fmt::format("a group of {:g} points", subtask.points), "give each group whole points");
        return fmt::format("max_score: {}\nscore_aggregation: {}\n", subtask.points,
                           subtask.is_all_or_nothing ? "pass-fail" : "sum");
    }

    /// An average cannot leave its range by rounding, as a sum of shares can.
    static std::string legacy_scoring(const Subtask& subtask) {
        return fmt::format("on_reject: {0}\naccept_score: {1}\nrange: 0 {1}\ngrader_flags: {2}\n",
                           subtask.is_all_or_nothing ? "break" : "continue", subtask.points,
                           subtask.is_all_or_nothing ? "min first_error" : "avg first_error accept_if_any_accepted");
    }

    std::string validator_group_of(const Test& test, const std::string& folder) {
        for (const auto& [name, other] : groups_)
            if (other->validator_arguments == test.validator_arguments && other->group_spec == test.group_spec)
                return name;
        std::string name = fs::path(folder).filename();
        if (groups_.contains(name)) name += fmt::format("-{}", groups_.size());
        groups_[name] = &test;
        return name;
    }

    std::string settings_of(const Test& test, const std::string& folder) {
        if (test.static_validator) exported_.refuse("a static validator", "remove it");
        if (is_legacy() && (!test.arguments.empty() || !test.files.empty()))
            exported_.refuse("arguments or files for the solution", "export it with --format icpc", test.origin);
        std::string text;
        const auto add = [&](const std::string& role, const Strings& words) {
            if (!words.empty())
                text += is_legacy() ? role + "_flags: " + yaml_of(join(words, " ")) + '\n'
                                    : role + "_args: " + yaml_of(words) + '\n';
        };
        const bool has_arguments =
            std::ranges::any_of(test.validator_arguments, [](const auto& each) { return !each.second.empty(); });
        if (test.group_spec || has_arguments) add("input_validator", {"--group", validator_group_of(test, folder)});
        add("output_validator", output_validator_flags(exported_, test));
        return test.arguments.empty() ? text : text + "args: " + yaml_of(test.arguments) + '\n';
    }

    /// Where the tests' settings differ, each has a file of its own, or in the legacy format a folder.
    void add_folder(const std::string& folder, const std::vector<const Test*>& tests, const std::string& scoring) {
        Strings settings;
        for (const Test* test : tests) settings.push_back(settings_of(*test, folder));
        const bool is_uniform = std::ranges::count(settings, settings.front()) == std::ssize(settings);
        add_settings(folder, scoring + (is_uniform ? settings.front() : ""));
        for (std::size_t i = 0; i < tests.size(); ++i) {
            const std::string name = numbered_name(i, tests.size(), tests[i]->name);
            const std::string place = is_uniform || !is_legacy() ? folder : fmt::format("{}/{}", folder, name);
            const std::string base = fmt::format("data/{}/{}", place, name);
            if (place != folder) add_settings(place, settings[i]);
            if (!is_uniform && !is_legacy() && !settings[i].empty())
                files_.push_back(text_file(base + ".yaml", settings[i]));
            add_test(base, *tests[i]);
        }
    }

    /// A test that needs no change stays where it is until it is written.
    static Blob with_plain_lines(const Blob& content) {
        TextSource cleaned(content, LineEnds::lf);
        return sha256(cleaned) == content.digest() ? content : Blob::from_bytes(decode_text(content.read()));
    }

    void add_test(const std::string& base, const Test& test) {
        if (!test.answer && exported_.problem.needs_answers() && exported_.problem.checkers.empty())
            throw ProblemError("the test " + test.name + " has no answer", "add one, or an accepted solution",
                               test.origin);
        Blob input = with_plain_lines(test.input);
        if (const auto& spec = test.group_spec ? test.group_spec : exported_.problem.input_spec) {
            const std::string text = input.read();
            if (std::string strict = without_loose_white_space(text, parse_spec(*spec)); strict != text)
                input = Blob::from_bytes(std::move(strict));
        }
        const Blob answer = test.answer.value_or(Blob());
        files_.push_back({base + ".in", input});
        files_.push_back({base + ".ans", exported_.problem.raw_answers ? answer : with_plain_lines(answer)});
        for (const NamedBlob& file : test.files) files_.push_back({base + ".files/" + file.name, file.content});
    }

    const ProblemExport& exported_;
    PackageFiles& files_;
    ValidatorGroups groups_;
};

}  // namespace

ValidatorGroups add_data(const ProblemExport& exported, PackageFiles& files) {
    return DataWriter(exported, files).write();
}

}  // namespace gavel::exporting
