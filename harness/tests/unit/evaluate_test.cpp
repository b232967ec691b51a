#include <random>

#include "base/digest.hpp"
#include "judge/evaluate.hpp"
#include "seeded_property.hpp"

namespace gavel {
namespace {

using namespace std::chrono_literals;

/// A script has a letter for each test: Accepted, Wrong, Judge's error, Hopelessly slow, just too Slow, or
/// slow only when Crowded by other jobs.
Outcome play(char letter, Scheduling scheduling) {
    using enum CheckResult::Decision;
    if (letter == 'J') return {.judge_error = "broken"};
    if (letter == 'H') return {.run = {.stopped_for = StopReason::cpu, .cpu = 2600ms}};
    if (letter == 'S' || (letter == 'C' && scheduling == Scheduling::parallel)) return {.run = {.cpu = 2100ms}};
    return {.check = CheckResult{letter == 'W' ? wrong : accepted}};
}

/// Finishes the jobs under way in a seeded random order. A program's entry is its script.
class ShufflingExecutor final : public Executor {
public:
    ShufflingExecutor(std::size_t capacity, unsigned seed) : capacity_(capacity), random_(seed) {}

    void run(const TaskSource& source, Scheduling scheduling, const Cancellation& /*cancellation*/,
             Progress& /*progress*/) override {
        std::vector<Task> under_way;
        while (true) {
            while (under_way.size() < (scheduling == Scheduling::exclusive ? 1 : capacity_)) {
                auto task = source();
                if (!task) break;
                under_way.push_back(std::move(*task));
            }
            if (under_way.empty()) return;
            std::swap(under_way[random_() % under_way.size()], under_way.back());
            const Task task = std::move(under_way.back());
            under_way.pop_back();
            const TestJob& job = std::get<TestJob>(task.job);
            const std::size_t test = std::stoul(job.data.input.read());
            (scheduling == Scheduling::exclusive ? ran_alone : ran_in_parallel).push_back(test);
            task.done(play(job.run.program->entry[test], scheduling));
        }
    }
    std::size_t capacity() const override { return capacity_; }

    std::vector<std::size_t> ran_alone, ran_in_parallel;

private:
    std::size_t capacity_;
    std::mt19937 random_;
};

/// Each script's verdicts, as one line.
Strings evaluate(const Strings& scripts, Executor& executor, bool stop_early, const Strings& first = {}) {
    PreparedProblem problem;
    for (std::size_t test = 0; test < scripts.front().size(); ++test)
        problem.tests.push_back({{std::to_string(test)}, Blob::from_bytes(std::to_string(test))});
    std::vector<Judgement> judgements;
    for (const std::string& script : scripts)
        judgements.emplace_back(BuiltProgram{script, finish_program({"script", {}, {}, script}), Limits()}, Promise(),
                                problem.tests.size());
    const Languages languages;
    const ProgramLoader loader(languages, {});
    static const TemporaryFolder folder(std::filesystem::temp_directory_path() / ("gavel-" + random_name()));
    Cache cache(folder.path(), mib);
    const Cancellation never;
    Progress progress;
    Diagnostics diagnostics;
    const TestFilter wanted = [&](const Judgement& judgement, std::size_t test) {
        return !stop_early || nothing_failed_before(judgement, test);
    };
    run_tests(judgements, problem, wanted, {loader, executor, cache, never, progress, diagnostics}, first);
    Strings lines;
    for (const Judgement& judgement : judgements) {
        Strings names;
        for (const TestResult& test : judgement.result.tests) names.push_back(verdict_name(test.verdict));
        lines.push_back(join(names, " "));
    }
    return lines;
}

std::string predict(const std::string& script, bool stop_early) {
    Strings names;
    bool stopped = false;
    for (const char letter : script) {
        names.emplace_back(stopped ? "SKIPPED" : letter == 'W' ? "WA" : letter == 'A' || letter == 'C' ? "AC" : "TLE");
        stopped |= stop_early && names.back() != "AC";
    }
    return join(names, " ");
}

TEST(Evaluate, ResultsDoNotDependOnTheOrderOrNumberOfJobs) {
    check_seeded(300, [] {
        const bool stop_early = pick_between(0, 3) > 0;
        Strings scripts(pick_between(1, 3)), expected;
        for (std::string& script : scripts) {
            while (script.size() < 8) script += pick_one({"A", "A", "A", "A", "C", "C", "W", "S", "H"});
            expected.push_back(predict(script, stop_early));
        }
        ShufflingExecutor executor(pick_between(1, 12), pick_between(0, 1 << 20));
        Strings first;
        for (int test = 0; test < 8; ++test)
            if (pick_between(0, 1) == 1) first.push_back(std::to_string(test));
        RC_ASSERT(evaluate(scripts, executor, stop_early, first) == expected);
    });
}

TEST(Evaluate, OnlyACloseTimeoutIsRepeatedAloneAndOnlyOnce) {
    ShufflingExecutor executor(4, 1);
    EXPECT_EQ(evaluate({"ACHSW"}, executor, false), Strings{"AC AC TLE TLE WA"});
    EXPECT_EQ(executor.ran_alone, (std::vector<std::size_t>{1, 3}));
}

TEST(Evaluate, ARepeatThatPassesResumesTheSkippedTests) {
    ShufflingExecutor executor(1, 1);
    EXPECT_EQ(evaluate({"CAWA"}, executor, true), Strings{"AC AC WA SKIPPED"});
    EXPECT_EQ(executor.ran_in_parallel, (std::vector<std::size_t>{0, 1, 2}));
}

TEST(Evaluate, AJudgeErrorThatWasSeenIsNeverHidden) {
    ShufflingExecutor executor(3, 1);
    EXPECT_EQ(evaluate({"WAJ"}, executor, true), Strings{"WA SKIPPED JE"});
}

}  // namespace
}  // namespace gavel
