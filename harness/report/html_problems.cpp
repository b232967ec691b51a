#include <algorithm>
#include <cmath>

#include "report/html_data.hpp"

namespace gavel {
namespace {

constexpr std::size_t input_bytes = 600'000;
constexpr std::size_t evidence_bytes = 1'200'000;
constexpr std::size_t message_bytes = 300'000;
constexpr std::size_t shortest_input = 100;

/// Room on the page for one kind of text.
class Budget {
public:
    explicit Budget(std::size_t bytes) : left_(bytes) {}

    bool is_spent() const { return left_ == 0; }
    /// Whether the value fits.
    bool take(const Value& value) {
        constexpr std::size_t key_bytes = 8;
        left_ -= std::min(left_, embedded_json(value).size() + key_bytes);
        return !is_spent();
    }

private:
    std::size_t left_;
};

/// Only some of a solution's tests have these, so they go by the test's index.
struct Details {
    Value evidence = Value::map();
    Value messages = Value::map();
};

/// The tests with something to say, failures first.
std::vector<std::size_t> notable_tests(const SolutionResult& solution) {
    std::vector<std::size_t> tests;
    for (std::size_t i = 0; i < solution.tests.size(); ++i)
        if (solution.tests[i].evidence || !solution.tests[i].message.empty()) tests.push_back(i);
    std::stable_partition(tests.begin(), tests.end(),
                          [&](std::size_t i) { return is_failure(solution.tests[i].verdict); });
    return tests;
}

/// Solutions take turns, the surprising ones first, so that none uses up the room for another's first failure.
std::vector<Details> choose_details(const ProblemResult& problem, std::size_t problem_count) {
    const std::vector<SolutionResult>& solutions = problem.solutions;
    struct Claim {
        std::size_t turn, solution, test;
    };
    std::vector<Claim> claims;
    for (std::size_t i = 0; i < solutions.size(); ++i) {
        std::size_t turn = solutions[i].as_expected ? 1 : 0;
        for (const std::size_t test : notable_tests(solutions[i])) {
            claims.push_back({turn, i, test});
            turn += 2;
        }
    }
    std::ranges::stable_sort(claims, {}, &Claim::turn);

    std::vector<Details> details(solutions.size());
    Budget evidence(evidence_bytes / problem_count), messages(message_bytes / problem_count);
    for (const Claim& claim : claims) {
        const TestResult& test = solutions[claim.solution].tests[claim.test];
        const auto offer = [&](Value value, Budget& budget, Value& kept) {
            if (budget.take(value)) kept.set(std::to_string(claim.test), std::move(value));
        };
        if (test.evidence && !evidence.is_spent()) {
            Value value = page_evidence(*test.evidence);
            if (problem.test_inputs.empty()) value.set("input", page_excerpt(test.evidence->input));
            offer(std::move(value), evidence, details[claim.solution].evidence);
        }
        if (!test.message.empty() && !messages.is_spent())
            offer(page_text(test.message), messages, details[claim.solution].messages);
    }
    return details;
}

/// Each input is cut to an equal share of the room.
Value inputs_value(const std::vector<Excerpt>& inputs, std::size_t room) {
    Value list = Value::list();
    for (Excerpt input : inputs) {
        Value value = page_excerpt(input);
        while (input.text.size() > shortest_input && embedded_json(value).size() > room / inputs.size()) {
            input.text.resize(input.text.size() / 2);
            input.cut_after = true;
            value = page_excerpt(input);
        }
        list.push(std::move(value));
    }
    return list;
}

/// One list for each figure, which is far smaller than one map for each test.
void add_test_figures(Value& value, const std::vector<TestResult>& tests) {
    Value cpu = Value::list(), memory = Value::list(), close = Value::list(), scores = Value::list();
    Strings verdicts;
    const bool scored = std::ranges::any_of(tests, [](const TestResult& test) { return test.score.has_value(); });
    for (std::size_t i = 0; i < tests.size(); ++i) {
        verdicts.push_back(tests[i].verdict == Verdict::SKIPPED ? "" : verdict_name(tests[i].verdict));
        cpu.push(std::llround(to_milliseconds(tests[i].cpu) * 1000));
        memory.push(tests[i].memory_bytes / kib);
        if (tests[i].close) close.push(i);
        if (scored) scores.push(tests[i].score);
    }
    value.set("verdicts", join(verdicts, ","));
    value.set("cpu_us", std::move(cpu));
    value.set("memory_kib", std::move(memory));
    value.set("close", std::move(close));
    value.set("scores", std::move(scores));
}

Value page_solution(const SolutionResult& solution, Details details) {
    Value groups = Value::list(), caught_by = Value::list();
    for (const GroupResult& group : solution.groups)
        groups.push(Value::map({{"verdict", verdict_name(group.verdict)}, {"score", group.score}}));
    for (const std::size_t test : solution.caught_by) caught_by.push(test);
    Value value = Value::map({{"path", page_text(solution.path)},
                              {"verdict", verdict_name(solution.verdict)},
                              {"expected", solution.expected},
                              {"as_expected", solution.as_expected},
                              {"score", solution.score},
                              {"first_failure", solution.first_failure},
                              {"message", page_text(solution.message)},
                              {"limit_ms", to_milliseconds(solution.limits.time)},
                              {"rerun", page_text(solution.rerun_command)},
                              {"groups", groups},
                              {"caught_by", caught_by},
                              {"caught_by_is_complete", solution.caught_by_is_complete}});
    add_test_figures(value, solution.tests);
    value.set("evidence", std::move(details.evidence));
    value.set("messages", std::move(details.messages));
    return value;
}

Value margin_value(const TimeMargin& margin) {
    return Value::map({{"accepted_ms", to_milliseconds(margin.slowest_accepted)},
                       {"accepted_path", page_text(margin.accepted_path)},
                       {"too_slow_ms", to_milliseconds(margin.fastest_too_slow)},
                       {"too_slow_path", page_text(margin.too_slow_path)},
                       {"is_lower_bound", margin.is_lower_bound}});
}

Value page_problem(const ProblemResult& problem, std::size_t problem_count) {
    Value groups = Value::list(), solutions = Value::list();
    for (const GroupSummary& group : problem.groups)
        groups.push(Value::map({{"name", page_text(group.name)},
                                {"best", group.best},
                                {"tests", Value::list(group.tests, std::identity())},
                                {"needs", Value::list(group.prerequisites, std::identity())}}));
    std::vector<Details> details = choose_details(problem, problem_count);
    for (std::size_t i = 0; i < details.size(); ++i)
        solutions.push(page_solution(problem.solutions[i], std::move(details[i])));
    Value value = Value::map({{"name", page_text(problem.name)},
                              {"limit_ms", to_milliseconds(problem.limits.time)},
                              {"limit_is_inferred", problem.time_limit_is_inferred},
                              {"has_checker", problem.has_checker},
                              {"memory_kib", problem.limits.memory_bytes / kib},
                              {"margin", problem.time_margin ? margin_value(*problem.time_margin) : Value()},
                              {"tests", Value::list(problem.test_names, page_text)},
                              {"groups", groups}});
    value.set("inputs", inputs_value(problem.test_inputs, input_bytes / problem_count));
    value.set("solutions", std::move(solutions));
    return value;
}

}  // namespace

Value page_problems(const std::vector<ProblemResult>& problems) {
    Value list = Value::list();
    for (const ProblemResult& problem : problems) list.push(page_problem(problem, problems.size()));
    return list;
}

}  // namespace gavel
