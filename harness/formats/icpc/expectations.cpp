#include "formats/icpc/package.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/settings.hpp"
#include "model/glob.hpp"
#include "model/promise.hpp"

namespace gavel::icpc {
namespace {

/// The keys of an entry of submissions.yaml that promise nothing.
Strings descriptive_keys() {
    return {"language", "entrypoint", "authors", "model_solution"};
}

/// Gavel tells more verdicts apart than the format does.
Verdicts verdicts_named(const Strings& names, const Value& place = {}) {
    using enum Verdict;
    const std::map<std::string, Verdicts> meanings{
        {"AC", {AC}}, {"WA", {WA, PE}}, {"TLE", {TLE}}, {"RTE", {RE, MLE, OLE}}};
    Verdicts verdicts;
    for (const std::string& name : names) {
        if (!meanings.contains(name)) place.fail(fmt::format("'{}' is not a verdict", name), "use AC, WA, TLE or RTE");
        verdicts.insert(meanings.at(name).begin(), meanings.at(name).end());
    }
    return verdicts;
}

PromiseRule rule_of(std::string_view permitted, std::string_view required) {
    return {{}, verdicts_named(split_words(permitted)), verdicts_named(split_words(required))};
}

PromiseRule default_rule(const std::string& folder) {
    if (folder == "accepted") return rule_of("AC", "");
    if (folder == "wrong_answer") return rule_of("AC WA", "WA");
    if (folder == "time_limit_exceeded") return rule_of("AC TLE", "TLE");
    if (folder == "run_time_error") return rule_of("AC RTE", "RTE");
    if (folder == "rejected") return rule_of("", "WA TLE RTE");
    if (folder == "brute_force") return rule_of("AC TLE RTE", "TLE RTE");
    return {};
}

/// Adds the rule that an entry's keys make of `rule`, and gives the solution the timing role that follows from it.
void add_rule(PromiseRule rule, const Value& entry, const Package& package, Submission& solution) {
    if (const Value& names = entry["permitted"]) rule.permitted = verdicts_named(names.words(), names);
    if (const Value& names = entry["required"]) rule.required = verdicts_named(names.words(), names);
    rule.message = entry["message"].text_or("");
    if (const Value& score = entry["score"]) {
        if (!package.is_scored) score.fail("only a scoring problem has scores", "remove it, or set 'type: scoring'");
        rule.score = read_score_range(score);
    }
    const Value& use = entry["use_for_time_limit"];
    const std::string bound = use.text_or("");
    const bool counts = bound == "lower" || bound == "upper" || use.flag_or(true);
    std::vector<PromiseRule> rules{rule};
    if (bound == "lower" || bound == "upper") {
        rules.push_back(bound == "lower" ? rule_of("AC WA RTE", "") : rule_of("", "TLE"));
        rules.back().tests = rule.tests;
    }
    for (const PromiseRule& each : rules) {
        if (each.permitted.empty() && each.required.empty() && each.message.empty() && !each.score) continue;
        solution.promise.rules.push_back(each);
        const bool forbids_timeouts = counts && !each.permitted.empty() && !each.permitted.contains(Verdict::TLE);
        if (counts && each.required == Verdicts{Verdict::TLE})
            solution.timing = Submission::Timing::beyond;
        else if (forbids_timeouts && each.tests.empty())
            solution.timing = Submission::Timing::within;
        if (forbids_timeouts) append(solution.tests_within_limit, each.tests);
    }
}

void add_rules_for_tests(const Value& entry, Package& package, Submission& solution) {
    const Strings rule_keys = split_words("permitted required score message use_for_time_limit");
    Strings keys = descriptive_keys();
    append(keys, rule_keys);
    const std::vector<TestDefinition>& tests = package.problem.tests;
    for (const Value::Member& member : entry.members()) {
        const std::string& glob = member.first;
        if (contains(keys, glob)) continue;
        if (!member.second.is_map())
            member.second.fail(fmt::format("unknown key '{}'", glob),
                               fmt::format("did you mean '{}'?", nearest_word(glob, keys)));
        member.second.allow_keys(rule_keys);
        if (std::ranges::none_of(tests, [&](const TestDefinition& test) { return glob_matches(glob, test.name); }))
            package.faults.add_warning(
                member.second.fault(fmt::format("'{}' matches no test", glob), "give a path below data/"));
        add_rule({.tests = {glob}}, member.second, package, solution);
    }
}

}  // namespace

bool states_rules(const Value::Member& entry) {
    return std::any_of(entry.second.members().begin(), entry.second.members().end(),
                       [](const Value::Member& member) { return !contains(descriptive_keys(), member.first); });
}

bool expect_legacy(const std::string& folder, Submission& solution) {
    Promise& promise = solution.promise = {.name = folder};
    if (folder == "accepted") {
        solution.timing = Submission::Timing::within;
        return true;
    }
    promise.overall_is_graded = true;
    if (folder == "partially_accepted") {
        promise.best_score = false;
        return true;
    }
    PromiseRule rule = default_rule(folder);
    if (folder == "run_time_error") rule.permitted.clear();
    if (folder == "time_limit_exceeded") {
        rule = rule_of("AC WA TLE", "TLE");
        solution.timing = Submission::Timing::beyond;
    }
    promise.overall = rule.required;
    promise.overall_suffices = true;
    promise.rules = {rule};
    return !rule.required.empty();
}

void expect_partial_score(Submission& solution) {
    solution.promise = *native_promise("partially_accepted");
}

bool expect_tagged_results(const std::string& folder, Submission& solution) {
    using enum Verdict;
    constexpr std::string_view tag = "@expected_results@:";
    const std::map<std::string, Verdicts> meanings{{"correct", {AC}},
                                                   {"accepted", {AC}},
                                                   {"wrong-answer", {WA, PE}},
                                                   {"no-output", {WA}},
                                                   {"timelimit", {TLE}},
                                                   {"time-limit-exceeded", {TLE}},
                                                   {"run-error", {RE, MLE}},
                                                   {"run-time-error", {RE, MLE}},
                                                   {"output-limit", {OLE}},
                                                   {"compiler-error", {CE}},
                                                   {"check-manually", {AC, WA, PE, TLE, MLE, OLE, RE}}};
    const fs::path& path = solution.source.path;
    for (const fs::path& file : is_folder(path) ? list_files_below(path) : std::vector{path}) {
        const std::string text = is_file(file) ? ascii_lower(Blob::from_file(file).read(mib)) : "";
        const std::size_t at = text.find(tag);
        if (at == std::string::npos) continue;
        Promise promise{.name = folder, .overall = {}};
        const std::string listed = text.substr(at + tag.size(), text.find_first_of("\n*}", at) - at - tag.size());
        for (const std::string& word : split_words(replace_all(replace_all(listed, ",", " "), "_", "-"))) {
            if (!meanings.contains(word))
                throw ProblemError(fmt::format("@EXPECTED_RESULTS@ names '{}', which is no result", word),
                                   "use CORRECT, WRONG-ANSWER, TIMELIMIT or RUN-ERROR", file,
                                   1 + std::count(text.begin(), text.begin() + at, '\n'));
            promise.overall.insert(meanings.at(word).begin(), meanings.at(word).end());
        }
        if (promise.overall.empty()) continue;
        solution.timing = promise.overall == Verdicts{AC}    ? Submission::Timing::within
                          : promise.overall == Verdicts{TLE} ? Submission::Timing::beyond
                                                             : Submission::Timing::none;
        solution.promise = std::move(promise);
        return true;
    }
    return false;
}

void expect_modern(const std::string& folder, const std::vector<Value::Member>& entries, Package& package,
                   Submission& solution) {
    solution.promise = {.name = folder, .overall = {}};
    const auto names_folder = [&](const Value::Member& entry) {
        return entry.first == folder || entry.first == folder + "/";
    };
    if (std::ranges::none_of(entries, names_folder)) add_rule(default_rule(folder), Value(), package, solution);
    for (const Value::Member& entry : entries) {
        add_rule(names_folder(entry) ? default_rule(folder) : PromiseRule{}, entry.second, package, solution);
        add_rules_for_tests(entry.second, package, solution);
    }
    for (const PromiseRule& rule : solution.promise.rules)
        if (folder == "accepted" && rule.tests.empty() && rule.permitted == Verdicts{Verdict::AC})
            solution.promise.overall = rule.permitted;
}

}  // namespace gavel::icpc
