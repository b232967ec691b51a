#include "audit/probes.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "judge/validation.hpp"

namespace gavel {
namespace {

constexpr std::size_t most_probed_tests = 8, largest_probed_text = 256 << 10;
/// An odd text may happen to be right for one test. It is plainly wrong if it passes for so many, and fails for none.
constexpr std::size_t least_agreeing_tests = 3;
constexpr std::chrono::seconds probe_time(10);

struct TokenSpan {
    std::size_t start = 0;
    std::size_t size = 0;
};

std::vector<TokenSpan> token_spans(std::string_view text) {
    std::vector<TokenSpan> spans;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (is_ascii_space(text[at])) continue;
        if (at == 0 || is_ascii_space(text[at - 1])) spans.push_back({at});
        ++spans.back().size;
    }
    return spans;
}

std::string with_token(std::string text, TokenSpan span, std::string_view token) {
    return text.replace(span.start, span.size, token);
}

/// A text that was made wrong.
struct SpoiltText {
    /// What it is, such as "an empty output". Texts that were spoilt alike have the same.
    std::string description;
    std::string text;
    /// If not, it may be right, and only a crash on it is a fault.
    bool is_plainly_wrong = true;
};

/// `noun` is "output" or "input".
std::vector<SpoiltText> spoil(const std::string& text, const std::string& noun) {
    const std::vector<TokenSpan> spans = token_spans(text);
    if (spans.empty()) return {};
    const std::string body = text.substr(0, spans.back().start + spans.back().size);
    std::vector<SpoiltText> texts{{"an empty " + noun, ""},
                                  {"an " + noun + " with more text after its end", body + "\nextra ~?~ 12345\n"}};
    if (spans.size() > 1)
        texts.push_back(
            {"an " + noun + " without its last token", std::string(trim(text.substr(0, spans.back().start))) + '\n'});
    for (const auto& [place, span] : {std::pair{"last", spans.back()}, {"first", spans.front()}}) {
        const bool is_number = to_number(text.substr(span.start, span.size)).has_value();
        const auto add = [&, place = place, span = span](const char* token, bool is_plainly_wrong) {
            texts.push_back({fmt::format("an {} with '{}' as its {} token", noun, token, place),
                             with_token(text, span, token), is_plainly_wrong});
        };
        add("~?~", true);
        if (!is_number) continue;
        add("nan", true);
        for (const char* number : {"-1", "0", "2000000000", "-2000000000", "99999999999999999999"}) add(number, false);
    }
    return texts;
}

/// Which kinds of spoilt text always passed.
class PassTally {
public:
    void add(const std::string& description, std::size_t probe, bool passed) {
        Entry& entry = entries_[description];
        entry.first = std::min(entry.first, probe);
        ++(passed ? entry.passes : entry.failures);
    }

    /// The first probe of the first such kind.
    std::optional<std::size_t> first_always_passing(std::size_t tests) const {
        std::optional<std::size_t> first;
        for (const auto& [description, entry] : entries_)
            if (entry.failures == 0 && entry.passes >= std::min(tests, least_agreeing_tests))
                first = std::min(first.value_or(SIZE_MAX), entry.first);
        return first;
    }

private:
    struct Entry {
        std::size_t first = SIZE_MAX;
        std::size_t passes = 0;
        std::size_t failures = 0;
    };

    std::map<std::string, Entry> entries_;
};

struct Probe {
    const Test* test;
    SpoiltText spoilt;
};

/// The first checker that does not accept decides.
std::vector<CheckResult> check_outputs(const std::vector<Probe>& probes, const PreparedProblem& problem,
                                       const BuiltProgram& solution, const Context& context) {
    std::vector<CheckResult> results(probes.size());
    for (std::size_t checker = 0; checker < problem.checkers.size(); ++checker) {
        const auto job_for = [&](std::size_t i) {
            const TestJob job = test_job(problem, *probes[i].test, solution);
            CheckJob check{job.checkers.at(checker), job.data, Blob::from_bytes(probes[i].spoilt.text)};
            check.checker.limits.time = probe_time;
            return check;
        };
        context.run_each(probes.size(), job_for, [&](std::size_t i, const Outcome& outcome) {
            if (outcome.judge_error) throw MachineError("cannot run the checker: " + *outcome.judge_error);
            if (results[i].decision == CheckResult::Decision::accepted) results[i] = outcome.check.value();
        });
    }
    return results;
}

/// Specs with one bound moved out by one.
Strings widened_specs(const std::string& spec) {
    constexpr std::string_view ends_of_bound = " \t\n;:,(){}|";
    Strings specs;
    for (std::size_t at = spec.find(".."); at != std::string::npos; at = spec.find("..", at + 2)) {
        specs.push_back(spec.substr(0, at) + "-1" + spec.substr(at));
        const std::size_t end = std::min(spec.find_first_of(ends_of_bound, at), spec.size());
        specs.push_back(spec.substr(0, end) + "+1" + spec.substr(end));
    }
    return specs;
}

std::vector<SpoiltText> inputs_past_bounds(const Spec& spec, std::uint64_t seed) {
    constexpr int small_draws = 12;
    std::vector<SpoiltText> inputs;
    for (const std::string& text : widened_specs(spec.text)) {
        try {
            const Spec wider = parse_spec(text);
            for (int draw = 0; draw <= small_draws; ++draw) {
                std::string input =
                    generate_input(wider, seed + draw, draw < small_draws ? InputSize::small : InputSize::max);
                if (read_input(spec, input)) continue;
                inputs.push_back({"", std::move(input)});
                break;
            }
        } catch (const Error&) {
            // Not every bound can be moved so.
        }
    }
    return inputs;
}

/// Each token in turn is given the value of the one before, or moved to the nearest value that the spec refuses.
std::vector<SpoiltText> inputs_with_wrong_values(const std::string& input, const Spec& spec) {
    constexpr std::size_t most_tokens = 24, largest_input = 4096;
    constexpr std::int64_t far = 4'000'000'000'000'000'000;
    std::vector<SpoiltText> inputs;
    const std::vector<TokenSpan> spans = token_spans(input.size() <= largest_input ? input : std::string_view());
    for (std::size_t i = 0; i < std::min(spans.size(), most_tokens); ++i) {
        if (i > 0)
            inputs.push_back({"", with_token(input, spans[i], input.substr(spans[i - 1].start, spans[i - 1].size))});
        const auto value = to_integer(input.substr(spans[i].start, spans[i].size));
        for (std::int64_t refused : {-far, far}) {
            if (!value || *value <= -far || *value >= far) break;
            for (std::int64_t legal = *value; std::abs(refused - legal) > 1;) {
                const std::int64_t middle = legal + (refused - legal) / 2;
                (read_input(spec, with_token(input, spans[i], std::to_string(middle))) ? legal : refused) = middle;
            }
            inputs.push_back({"", with_token(input, spans[i], std::to_string(refused))});
        }
    }
    return inputs;
}

/// Whether every validator accepts each input.
std::vector<bool> validate_probes(const std::vector<Probe>& probes, const PreparedProblem& problem,
                                  const Context& context) {
    std::vector<bool> passes(probes.size(), true);
    for (const PreparedValidator& validator : problem.validators) {
        const auto job_for = [&](std::size_t i) {
            ToolJob job = validation_job(validator, *probes[i].test, Blob::from_bytes(probes[i].spoilt.text));
            job.run.limits.time = std::chrono::seconds(probes[i].spoilt.text.size() > largest_probed_text ? 10 : 1);
            return job;
        };
        context.run_each(probes.size(), job_for, [&](std::size_t i, const Outcome& outcome) {
            if (validator_rejection(validator, outcome)) passes[i] = false;
        });
    }
    return passes;
}

AuditFinding validator_finding(const PreparedProblem& problem, const std::string& what, const std::string& input) {
    return {AuditFinding::Kind::validator, problem.validators.front().built.id,
            (problem.validators.size() > 1 ? "every validator accepts " : "it accepts ") + what, input};
}

void probe_validators_by_spec(const PreparedProblem& problem, std::uint64_t seed, const Context& context,
                              const FindingSink& report) {
    constexpr std::size_t most_findings = 5;
    const Spec spec = parse_spec(*problem.input_spec);
    std::vector<Probe> probes;
    std::set<std::string> seen;
    const auto add = [&](const Test* test, const std::vector<SpoiltText>& texts) {
        for (const SpoiltText& spoilt : texts)
            if (!read_input(spec, spoilt.text) && seen.insert(spoilt.text).second) probes.push_back({test, spoilt});
    };
    for (const Test* test : tests_to_probe(problem)) {
        const std::string input = decode_text(test->input.read());
        add(test, inputs_with_wrong_values(input, spec));
        add(test, spoil(input, "input"));
    }
    add(&problem.tests.back(), inputs_past_bounds(spec, seed));
    const std::vector<bool> passes = validate_probes(probes, problem, context);
    std::set<std::string> reasons;
    for (std::size_t i = 0; i < probes.size() && reasons.size() < most_findings; ++i) {
        if (!passes[i]) continue;
        const Diagnostic fault = read_input(spec, probes[i].spoilt.text).error();
        // What follows the value is the rule that it breaks.
        const std::string rule = fault.message.substr(0, fault.message.find_first_of("[ ")) +
                                 fault.message.substr(fault.message.rfind('\'') + 1);
        if (reasons.insert(rule).second)
            report(validator_finding(
                problem, fmt::format("an input that the spec rejects at line {}: {}", fault.line, fault.message),
                probes[i].spoilt.text));
    }
}

}  // namespace

std::vector<const Test*> tests_to_probe(const PreparedProblem& problem) {
    std::vector<const Test*> tests, chosen;
    for (const Test& test : problem.tests)
        if (!test.static_validator && test.input.size() <= largest_probed_text) tests.push_back(&test);
    std::ranges::stable_sort(tests, {}, [](const Test* test) { return test->input.size(); });
    const std::size_t step = std::max<std::size_t>(tests.size() / most_probed_tests, 1);
    for (std::size_t i = 0; i < tests.size() && chosen.size() < most_probed_tests;
         i += chosen.size() < most_probed_tests / 2 ? 1 : step)
        chosen.push_back(tests[i]);
    return chosen;
}

void probe_checkers(const ProblemDefinition& definition, const PreparedProblem& problem, const BuiltProgram& solution,
                    const Context& context, const FindingSink& report) {
    using enum CheckResult::Decision;
    if (problem.checkers.empty() || problem.interactor || problem.max_passes > 1) return;
    context.progress.begin(problem.name + ": trying the checker", 0);
    const std::vector<const Test*> tests = tests_to_probe(problem);
    std::vector<Probe> probes;
    for (const Test* test : tests) {
        const Outcome outcome = context.run_one(answer_job(problem, *test, solution));
        if (!ran_to_its_end(outcome, solution.limits) || outcome.output.size() > largest_probed_text) continue;
        for (SpoiltText& spoilt : spoil(outcome.output.read(), "output")) probes.push_back({test, std::move(spoilt)});
    }
    const std::vector<CheckResult> results = check_outputs(probes, problem, solution, context);
    const auto report_probe = [&](std::size_t i, const std::string& message) {
        report({.kind = AuditFinding::Kind::checker,
                .path = shown_path(definition.checkers.front().source.path),
                .message = fmt::format("on test {}, {}", probes[i].test->name, message),
                .input = decode_text(probes[i].test->input.read()),
                .output = probes[i].spoilt.text});
    };
    PassTally tally;
    for (std::size_t i = 0; i < probes.size(); ++i) {
        // Under scoring, an accepted output may be worth nothing.
        const bool passes = results[i].decision == accepted &&
                            results[i].score.value_or(1) * results[i].score_multiplier.value_or(1) > 0;
        if (probes[i].spoilt.is_plainly_wrong) tally.add(probes[i].spoilt.description, i, passes);
    }
    if (const auto passing = tally.first_always_passing(tests.size()))
        report_probe(*passing, "it accepts " + probes[*passing].spoilt.description);
    if (const auto broken = std::ranges::find(results, failed, &CheckResult::decision); broken != results.end()) {
        const std::size_t i = broken - results.begin();
        report_probe(i, fmt::format("it gives no verdict for {}: {}", probes[i].spoilt.description, broken->message));
    }
}

void probe_validators(const PreparedProblem& problem, const std::optional<InferredSpec>& inferred, std::uint64_t seed,
                      const Context& context, const FindingSink& report) {
    if (problem.validators.empty()) return;
    context.progress.begin(problem.name + ": trying the validators", 0);
    if (problem.input_spec) return probe_validators_by_spec(problem, seed, context, report);
    const std::vector<const Test*> tests = tests_to_probe(problem);
    const std::optional<Spec> spec = inferred ? std::optional(parse_spec(inferred->text)) : std::nullopt;
    std::vector<Probe> probes;
    for (const Test* test : tests)
        for (SpoiltText& spoilt : spoil(decode_text(test->input.read()), "input"))
            if (spoilt.is_plainly_wrong) probes.push_back({test, std::move(spoilt)});
    const std::vector<bool> passes = validate_probes(probes, problem, context);
    PassTally tally;
    for (std::size_t i = 0; i < probes.size(); ++i)
        tally.add(probes[i].spoilt.description, i, passes[i] && !(spec && read_input(*spec, probes[i].spoilt.text)));
    if (const auto passing = tally.first_always_passing(tests.size()))
        report(validator_finding(problem, probes[*passing].spoilt.description, probes[*passing].spoilt.text));
}

}  // namespace gavel
