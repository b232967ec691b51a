#include "formats/load.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "formats/documents.hpp"
#include "formats/package_faults.hpp"
#include "formats/polygon_programs.hpp"
#include "formats/settings.hpp"

namespace gavel {
namespace {

Promise promise_of_tag(const Value& tag) {
    using enum Verdict;
    const std::map<std::string, Promise> promises{
        {"main", {"accepted", {AC}}},
        {"accepted", {"accepted", {AC}}},
        {"rejected", {.name = "rejected", .overall = run_failures(), .partial_score_suffices = true}},
        {"failed", {"rejected", run_failures()}},
        {"wrong-answer", {"wrong_answer", {WA}}},
        {"presentation-error", {"presentation_error", {PE}}},
        {"time-limit-exceeded", {"time_limit_exceeded", {TLE}}},
        {"memory-limit-exceeded", {"memory_limit_exceeded", {MLE}}},
        {"time-limit-exceeded-or-accepted", {"time_limit_exceeded_or_accepted", {AC, TLE}, {{.permitted = {AC, TLE}}}}},
        {"time-limit-exceeded-or-memory-limit-exceeded", {"time_or_memory_limit_exceeded", {TLE, MLE}}},
    };
    if (promises.contains(tag.text())) return promises.at(tag.text());
    Strings known{"do-not-run"};
    for (const auto& [name, promise] : promises) known.push_back(name);
    tag.fail(fmt::format("'{}' is not a solution's tag", tag.text()),
             fmt::format("did you mean '{}'?", nearest_word(tag.text(), known)));
}

/// The rule that a tag makes for some of the tests.
PromiseRule rule_of_tag(const Value& tag, Strings tests) {
    const Verdicts verdicts = promise_of_tag(tag).overall;
    if (verdicts.contains(Verdict::AC)) return {.tests = std::move(tests), .permitted = verdicts};
    return {.tests = std::move(tests), .required = verdicts};
}

/// With testlib's quitp, or by hand with its exit status.
bool gives_points(const RefereeSource& referee) {
    return source_mentions(referee.source, {"quitp", "(_points"}) ||
           (source_mentions(referee.source, {"points "}) && source_mentions(referee.source, {"exit(7)", "return 7;"}));
}

/// A printf pattern with one %d or %0Nd. It never reaches printf, since it comes from outside.
class PathPattern {
public:
    explicit PathPattern(const Value& pattern) {
        const std::string& text = pattern.text();
        const std::size_t start = text.find('%'), end = text.find('d', start);
        const bool is_one = end != std::string::npos && text.rfind('%') == start;
        const std::int64_t width = is_one ? to_integer("0" + text.substr(start + 1, end - start - 1)).value_or(-1) : -1;
        if (width < 0 || width > 20)
            pattern.fail(fmt::format("'{}' is not a pattern for paths", text), "write one such as tests/%02d");
        before_ = text.substr(0, start);
        after_ = text.substr(end + 1);
        width_ = width;
    }

    std::string with(std::size_t number) const { return fmt::format("{}{:0{}}{}", before_, number, width_, after_); }

private:
    std::string before_, after_;
    std::int64_t width_ = 0;
};

std::string stream_file(const Value& name) {
    return contains(Strings{"", "stdin", "stdout"}, name.text_or("")) ? "" : name.parsed(parse_stream_file);
}

class PolygonLoader {
public:
    PolygonLoader(const fs::path& folder, const Value& root)
        : root_(root), problem_{{full_path(folder).filename(), folder}}, programs_(folder, root["files"], faults_) {}

    ProblemDefinition load() {
        problem_.solution_template = programs_.template_for("solution");
        problem_.first_accepted_is_reference = false;
        problem_.advice = {"list one under <solutions> in problem.xml",
                           "add some in Polygon, and export a full package", "add a validator in Polygon"};
        if (root_["names"].is_map() && root_["names"]["name"].is_map())
            problem_.title = root_["names"]["name"]["value"].text_or("");
        if (is_folder(problem_.folder / "statements")) problem_.statement = problem_.folder / "statements";
        faults_.required([&] { read_referees(root_["assets"]); });
        faults_.required([&] { read_judging(root_.at("judging")); });
        faults_.required([&] { read_solutions(root_["assets"]["solutions"]); });
        for (const char* part : {"files", "solutions", "tests", "scripts"})
            problem_.jury_paths.push_back(problem_.folder / part);
        faults_.finish(problem_);
        return std::move(problem_);
    }

private:
    PolygonScoringRules read_scoring_rules(const Value& judging) const {
        PolygonScoringRules rules{judging["treat-points-from-checker-as-percent"].flag_or(false)};
        rules.checker_gives_points = std::ranges::any_of(problem_.checkers, gives_points) ||
                                     (problem_.interactor && gives_points(*problem_.interactor));
        if (const Value& scorer = root_["assets"]["scorer"]) {
            if (scorer["type"].text_or("codeforces") != "codeforces")
                scorer.fail(fmt::format("gavel cannot run a scorer of the type {}", scorer["type"].text()),
                            "give the points to groups and tests");
            rules.scorer = programs_.read(scorer, "scorer");
        }
        return rules;
    }

    void read_referees(const Value& assets) {
        for (const char* asset : {"arbiter", "strategy"})
            if (assets[asset])
                faults_.add_fatal(assets[asset].fault(fmt::format("gavel cannot run this {}", asset),
                                                      "judge the package with another tool"));
        if (assets["checker"])
            faults_.required([&] { problem_.checkers = {{programs_.read(assets["checker"], "checker")}}; });
        else if (!assets["interactor"])
            faults_.add_warning(root_.fault("there is no checker, so tokens are compared", "add one under <assets>"));
        if (assets["interactor"])
            faults_.required([&] { problem_.interactor = {programs_.read(assets["interactor"], "interactor")}; });
        std::vector<Value> validators = xml_children(assets["validators"], "validator");
        if (assets["validator"]) validators.push_back(assets["validator"]);
        for (const Value& element : validators)
            faults_.optional([&] {
                const ProgramSource source = programs_.read(element, "validator");
                problem_.validators.push_back(
                    {source, {0}, source_mentions(source, {"registerValidation", "argv", "--group", "--testset"})});
            });
        // An older testlib takes a fourth argument for a report's file, so only a checker that asks is told the group.
        checker_wants_group_ =
            !problem_.checkers.empty() && source_mentions(problem_.checkers.front().source,
                                                          {"checker.group", "checker.testset", "--group", "--testset"});
        if (checker_wants_group_ && problem_.interactor)
            faults_.add_error(assets["checker"].fault("the checker of an interactive problem is not told the group",
                                                      "make it read what it needs from the input"));
    }

    void read_judging(const Value& judging) {
        faults_.required([&] { problem_.input_file = stream_file(judging["input-file"]); });
        faults_.required([&] { problem_.output_file = stream_file(judging["output-file"]); });
        faults_.required([&] {
            if (judging["run-count"].text_or("1") != "1")
                judging.fail(fmt::format("a run-count of {} is not supported", judging["run-count"].text()),
                             "convert the problem to a multi-pass ICPC package");
        });
        Value testset;
        for (const Value& each : xml_children(judging, "testset")) {
            if (each["name"].text_or("") == "tests")
                testset = each;
            else
                faults_.add_warning(each.fault(fmt::format("the testset '{}' is not judged", each["name"].text_or("")),
                                               "put its tests in the testset named 'tests'"));
        }
        if (!testset) judging.fail("there is no testset named 'tests'", "add one, or rename the main one");
        faults_.required([&] {
            problem_.limits.time =
                testset.at("time-limit").parsed([](const std::string& text) { return parse_duration(text + "ms"); });
        });
        faults_.required([&] {
            const std::int64_t bytes = testset.at("memory-limit").integer();
            if (bytes < std::int64_t{mib} || bytes > std::int64_t{1024 * gib})
                testset["memory-limit"].fail("the memory limit must be from 1 MiB to 1 TiB", "give it in bytes");
            problem_.limits.memory_bytes = bytes;
        });
        read_tests(testset);
        add_polygon_scoring(testset["groups"], shares_, read_scoring_rules(judging), problem_, faults_);
    }

    void read_tests(const Value& testset) {
        const PathPattern inputs(testset.at("input-path-pattern"));
        const PathPattern answers(testset.at("answer-path-pattern"));
        std::vector<Value> tests = xml_children(testset["tests"], "test");
        faults_.optional([&] {
            const Value& count = testset["test-count"];
            if (count && count.integer() != std::ssize(tests))
                count.fail(fmt::format("the test-count is {}, but <tests> lists {}", count.text(), tests.size()),
                           "make them agree");
        });
        for (const Value& test : tests) ++command_uses_[test["cmd"].text_or("")];
        for (std::size_t number = 1; number <= tests.size(); ++number)
            faults_.optional([&] { add_test(tests[number - 1], number, inputs.with(number), answers.with(number)); });
    }

    void add_test(const Value& element, std::size_t number, const std::string& input, const std::string& answer) {
        const PolygonShare share{element["group"].text_or(""),
                                 element["points"] ? std::optional(polygon_points(element)) : std::nullopt};
        const fs::path input_path = package_path(problem_.folder, input, element);
        const fs::path answer_path = package_path(problem_.folder, answer, element);
        TestDefinition test{{fmt::format("{:02}", number), input_path}};
        test.is_sample = element["sample"].text_or("") == "true";
        test.files = programs_.run_files();
        if (is_file(input_path)) {
            test.input = Blob::from_file(input_path);
        } else if (element["cmd"]) {
            test.generation = read_generation(element, number);
            test.origin = problem_.folder / "problem.xml";
            test.origin_line = element.line();
        } else {
            element.fail(fmt::format("{} is missing, so test {} is left out", shown_path(input_path), test.name),
                         "add that file to the package");
        }
        if (is_file(answer_path)) test.answer = Blob::from_file(answer_path);
        Strings arguments{"--testset", "tests"};
        if (!share.group.empty()) append(arguments, {"--group", share.group});
        test.validator_arguments[""] = arguments;
        if (checker_wants_group_ && !problem_.interactor) test.referee_arguments = arguments;
        problem_.tests.push_back(std::move(test));
        shares_.push_back(share);
    }

    Generation read_generation(const Value& element, std::size_t number) const {
        const Value& command = element["cmd"];
        const Strings words = split_arguments(command.text());
        if (words.empty()) command.fail("the command is empty", "name a generator and its arguments");
        Generation generation{programs_.generator(words.front(), command), {words.begin() + 1, words.end()}};
        std::string file = element["from-file"].text_or("");
        if (file.empty() && command_uses_.at(command.text()) > 1 &&
            source_mentions(generation.generator, {"startTest", "open(", "ofstream"}))
            file = std::to_string(number);
        if (!file.empty()) generation.output_files = {file};
        if (to_integer(file)) append(generation.output_files, {"0" + file, "00" + file});
        return generation;
    }

    void add_extra_tag(const Value& element, Promise& promise) const {
        const Value& tag = element.at("tag");
        if (element["testset"].text_or("tests") != "tests" || tag.text() == "do-not-run") return;
        Strings tests;
        for (std::size_t i = 0; element["group"] && i < shares_.size(); ++i)
            if (shares_[i].group == element["group"].text()) tests.push_back(problem_.tests[i].name);
        if (element["group"] && tests.empty())
            element.fail(
                fmt::format("this extra tag is for the group '{}', which has no tests", element["group"].text()),
                "name a group of this testset");
        promise.rules.push_back(rule_of_tag(tag, std::move(tests)));
    }

    void read_solutions(const Value& solutions) {
        for (const Value& element : xml_children(solutions, "solution"))
            faults_.optional([&] {
                const Value& tag = element.at("tag");
                if (tag.text() == "do-not-run") return;
                Promise promise = promise_of_tag(tag);
                if (promise.is_accepted() && problem_.scoring) promise.best_score = true;
                for (const Value& extra : xml_children(element["extra-tags"], "extra-tag"))
                    add_extra_tag(extra, promise);
                const ProgramSource source = programs_.read(element, "solution");
                problem_.solutions.push_back({source, promise});
                if (tag.text() != "main") return;
                if (problem_.reference) tag.fail("a second solution is tagged 'main'", "tag it 'accepted'");
                problem_.reference = source;
            });
        if (problem_.reference) return;
        const Diagnostic fault = (solutions ? solutions : root_)
                                     .fault("there is no main solution to write the answers", "tag a solution 'main'");
        const auto lacks_answer = [](const TestDefinition& test) { return !test.answer; };
        if (std::ranges::any_of(problem_.tests, lacks_answer)) throw ProblemError(fault);
        faults_.add_warning(fault);
    }

    const Value& root_;
    ProblemDefinition problem_;
    PackageFaults faults_;
    PolygonPrograms programs_;
    std::vector<PolygonShare> shares_;
    std::map<std::string, int> command_uses_;
    bool checker_wants_group_ = false;
};

}  // namespace

bool is_polygon_package(const fs::path& folder) {
    return is_file(folder / "problem.xml");
}

ProblemDefinition load_polygon_package(const fs::path& folder) {
    const Value document = load_xml(folder / "problem.xml");
    return PolygonLoader(folder, document.at("problem")).load();
}

}  // namespace gavel
