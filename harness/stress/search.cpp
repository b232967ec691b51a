#include "stress/search.hpp"

#include <fmt/core.h>
#include <csignal>

#include "check/compare.hpp"
#include "stress/source_hints.hpp"

namespace gavel {
namespace {

using End = Trial::End;

constexpr int most_repeats = 16;
constexpr std::chrono::seconds repeating_time(2);
constexpr std::uint64_t most_rejected_in_a_row = 5000;
/// Each costs the reference's whole time limit.
constexpr int most_reference_hangs = 8;

/// A timeout or a kill that does not come again was the machine's doing.
bool may_be_noise(const Outcome& outcome, Verdict verdict) {
    return verdict == Verdict::TLE || verdict == Verdict::JE || outcome.run.signal == SIGKILL ||
           outcome.run.signal == SIGPROF;
}

bool answers_differ(const Trial& first, const Trial& second, const Comparator& comparator) {
    return first.answer && second.answer &&
           compare(comparator, *first.answer->open(), *second.answer->open()).decision !=
               CheckResult::Decision::accepted;
}

/// "signed integer overflow at a.cpp:7", without the values.
std::string place_of_fault(const std::string& fault) {
    return fault.substr(std::min(fault.rfind(" at "), fault.size()));
}

bool is_arithmetic(const std::string& fault) {
    return contains_any(fault,
                        {"integer overflow", "shift ", "negation of", "is outside the range", "passing zero to"});
}

/// For a program that does little but read its input.
CostModel cost_of(const BuiltProgram& built, bool is_forked, const Context& context) {
    using namespace std::chrono_literals;
    const Duration startup = context.language_of(*built.program).startup_time;
    return {300us + (is_forked && built.fork_server ? startup / 8 : startup), startup > 1ms ? 60ns : 15ns};
}

SearchPlan plan_search(const TrialRules& rules, std::uint64_t seed, SearchBudget budget, bool seeks_slowest,
                       const Context& context) {
    SearchPlan plan{rules.spec, rules.problem.generators, seed};
    plan.counts_tries = !budget.time;
    plan.seeks_slowest = seeks_slowest;
    plan.may_run_alone = rules.may_run_alone();
    for (const std::string& example : rules.examples)
        if (rules.spec && read_input(*rules.spec, example)) plan.examples.push_back(example);
    plan.has_reference = rules.problem.reference.has_value();
    // Making the input.
    plan.cost.per_byte = std::chrono::nanoseconds(20);
    const auto add = [&](const BuiltProgram& built) {
        const CostModel own = cost_of(built, true, context);
        plan.cost = {plan.cost.fixed + own.fixed, plan.cost.per_byte + own.per_byte};
        if (rules.spec) add_source_hints(*built.program, context.language_of(*built.program), plan.hints);
    };
    for (const auto& [plain, sanitized, traced] : rules.solutions) {
        add(plain);
        plan.has_sanitizers |= sanitized.has_value();
        plan.has_tracing |= traced.has_value();
    }
    if (rules.problem.reference) add(*rules.problem.reference);
    return plan;
}

/// So that fresh processes take about a twentieth of the time.
std::uint64_t fresh_interval(const TrialRules& rules, const Context& context) {
    constexpr std::uint64_t least = 28, per_millisecond = 4;
    Duration slowest{};
    for (const StressedSolution& solution : rules.solutions)
        slowest = std::max(slowest, context.language_of(*solution.plain.program).startup_time);
    return least + per_millisecond * static_cast<std::uint64_t>(to_milliseconds(slowest));
}

}  // namespace

Search::Search(const TrialRules& rules, std::uint64_t seed, SearchBudget budget, bool seeks_slowest,
               const Context& context)
    : rules_(rules),
      context_(context),
      budget_(budget),
      plan_(plan_search(rules, seed, budget, seeks_slowest, context)),
      inputs_(plan_, reference_range_),
      queue_(rules, context),
      tally_(rules),
      fresh_interval_(fresh_interval(rules, context)) {}

std::optional<Trial> Search::feed(const std::vector<std::size_t>& solutions) {
    const SearchCounts& counts = tally_.counts();
    if (budget_.iterations ? counts.iterations + queue_.queued() >= *budget_.iterations : tally_.is_stuck())
        return std::nullopt;
    if (budget_.time && Clock::now() - start_ > *budget_.time && fed_ > 0) return std::nullopt;
    std::optional<Draw> draw = rejected_in_a_row_ < most_rejected_in_a_row && reference_hangs_ < most_reference_hangs
                                   ? inputs_.next()
                                   : std::nullopt;
    if (!draw) return std::nullopt;
    const bool is_fresh = ++fed_ % fresh_interval_ == 0 && draw->instrument == Instrument::none;
    return Trial{
        .draw = std::move(*draw),
        .solutions = solutions,
        .uses_fork_servers = uses_fork_servers(),
        .worth_answering = [this](const Draw& ready) { return ready.is_long_shot || reference_range_.covers(ready); },
        .fresh_solutions = is_fresh};
}

TryFacts Search::facts_of(const Trial& trial) const {
    constexpr std::size_t longest_kept_text = 4096, start_of_answer = 200;
    const std::size_t bytes = trial.draw.text.size();
    TryFacts facts{.draw = trial.draw,
                   .bytes = bytes,
                   .reference_timed_out = trial.reference_gave_out,
                   .is_legal = trial.end != End::illegal};
    if (bytes > longest_kept_text) facts.draw.text = std::string();
    if (trial.answer && bytes <= longest_kept_text) {
        const std::string answer = trial.answer->read(longest_kept_text);
        facts.answer = {answer.substr(0, start_of_answer), std::hash<std::string>()(answer)};
    }
    const auto note_if_slow = [&](const BuiltProgram& built, Duration time, bool is_forked) {
        const bool is_slow = time > std::chrono::milliseconds(5) + 3 * cost_of(built, is_forked, context_).of(bytes);
        if (is_slow) facts.slow_time += time;
        return is_slow;
    };
    if (rules_.problem.reference)
        note_if_slow(*rules_.problem.reference, trial.reference_time, trial.uses_fork_servers);
    for (std::size_t i = 0; i < trial.outcomes.size(); ++i) {
        const Duration time = trial.outcomes[i].run.cpu;
        const bool is_plain = trial.draw.instrument == Instrument::none;
        // Instruments are slow by nature, and their strategies have paid for that.
        const bool is_slow = note_if_slow(rules_.build_of(trial, i), is_plain ? time : time / 4,
                                          trial.uses_fork_servers && !trial.fresh_solutions);
        if (is_slow && !is_plain) facts.slow_time += time - time / 4;
        facts.solution_was_slow |= is_slow && is_plain;
        if (is_plain) facts.solution_time = std::max(facts.solution_time, time);
        facts.coverage += trial.outcomes[i].coverage;
    }
    return facts;
}

bool Search::is_likely_illegal(const Trial& trial) const {
    return trial.end == End::reference_failed && rules_.trust != TrialRules::Trust::given;
}

void Search::count(const Trial& trial) {
    inputs_.report(facts_of(trial));
    const bool is_rejected = trial.end == End::illegal && !trial.draw.generator;
    rejected_in_a_row_ = trial.outcomes.empty() ? rejected_in_a_row_ + 1 : 0;
    if (is_likely_illegal(trial)) tally_.add_suspect(trial);
    reference_hangs_ += is_likely_illegal(trial) && trial.reference_gave_out;
    if (is_rejected) tally_.add_rejected(trial);
    if (!trial.outcomes.empty() && !is_likely_illegal(trial)) tally_.add(trial);
    if (trial.answer && !trial.draw.is_long_shot) reference_range_.note_answered(trial.draw, trial.reference_time);
    if (const auto now = Clock::now(); now >= next_update_) {
        next_update_ = now + std::chrono::milliseconds(100);
        const std::uint64_t tries = tally_.counts().iterations;
        context_.progress.detail(fmt::format("{} tries, {:.0f} a second", tries, tries / to_seconds(now - start_)));
    }
}

bool Search::is_suspect(const Trial& trial) {
    if (trial.reference_gave_out && !trial.draw.is_long_shot && reference_range_.covers(trial.draw) &&
        !reference_range_.note_timeout(trial.draw, rules_.problem.reference->limits.time))
        return true;
    if (trial.end == End::illegal) return trial.draw.generator.has_value();
    // The first few show that it is not the fork server's doing.
    if (is_likely_illegal(trial)) return tally_.counts().suspect < 3;
    if (trial.end != End::failed || trial.draw.instrument == Instrument::none) return trial.end != End::passed;
    for (std::size_t i = 0; i < trial.outcomes.size(); ++i) {
        const Verdict verdict = rules_.verdict(trial, i);
        const bool is_plain = &rules_.build_of(trial, i) == &rules_.solutions[trial.solutions[i]].plain;
        const auto fault = rules_.sanitizer_fault(trial, i);
        if (!is_plain && (verdict == Verdict::CE || verdict == Verdict::JE))
            inputs_.give_up(trial.draw.instrument);
        else if (is_failure(verdict) && !(fault && harmless_faults_.contains(place_of_fault(*fault))))
            return true;
    }
    return false;
}

Trial Search::confirm(Trial suspect) {
    const Instrument instrument = std::exchange(suspect.draw.instrument, Instrument::none);
    const bool is_covered = reference_range_.covers(suspect.draw);
    suspect.draw.is_alone &= !is_covered || suspect.draw.is_long_shot;
    suspect.draw.is_long_shot = false;
    Trial plain = rules_.confirm(suspect, context_);
    if (plain.reference_gave_out && is_covered &&
        !reference_range_.note_timeout(plain.draw, rules_.problem.reference->limits.time))
        plain.end = End::reference_failed;
    return plain.end == End::passed && instrument == Instrument::sanitizers ? confirm_with_sanitizers(plain) : plain;
}

Trial Search::confirm_with_sanitizers(const Trial& plain) {
    Trial sanitized = plain;
    sanitized.draw.instrument = Instrument::sanitizers;
    sanitized.draw.is_alone = rules_.problem.reference.has_value();
    const Trial run = rules_.confirm(sanitized, context_);
    Trial failure = sanitized;
    failure.end = End::failed;
    failure.solutions.clear();
    failure.outcomes.clear();
    for (std::size_t i = 0; i < run.outcomes.size(); ++i) {
        const auto fault = rules_.sanitizer_fault(run, i);
        if (!fault || harmless_faults_.contains(place_of_fault(*fault))) continue;
        if (is_arithmetic(*fault) && plain.outcomes[i].check) {
            harmless_faults_.emplace(
                place_of_fault(*fault),
                warning("the sanitizers report " + *fault + ", though the output is right",
                        "use unsigned or wider types; until then the sanitizers cannot see past it",
                        rules_.build_of(run, i).source));
            continue;
        }
        failure.solutions.push_back(run.solutions[i]);
        failure.outcomes.push_back(run.outcomes[i]);
    }
    return failure.solutions.empty() ? plain : failure;
}

std::optional<Trial> Search::fail_again(const Trial& suspect) const {
    const auto deadline = Clock::now() + repeating_time;
    for (int repeat = 0; repeat < most_repeats && Clock::now() < deadline; ++repeat)
        if (Trial trial = rules_.confirm(suspect, context_); trial.end == End::failed) return trial;
    return std::nullopt;
}

/// A fork server is to blame only if the failure comes every time with one. Otherwise the solution fails now and then.
bool Search::is_the_fork_servers_doing(const Trial& suspect) const {
    if (!suspect.uses_fork_servers) return false;
    const auto deadline = Clock::now() + repeating_time;
    for (int repeat = 0; repeat < most_repeats && Clock::now() < deadline; ++repeat)
        if (rules_.confirm(suspect, context_, true).end != End::failed) return false;
    return true;
}

/// What to report of a suspect that failed, and then passed in fresh processes.
std::optional<Trial> Search::flaky_failure(const Trial& suspect, const Trial& pass) const {
    Trial failure = suspect;
    failure.solutions.clear();
    failure.outcomes.clear();
    for (std::size_t i = 0; i < suspect.outcomes.size(); ++i) {
        const Verdict verdict = rules_.verdict(suspect, i);
        if (!is_failure(verdict) || may_be_noise(suspect.outcomes[i], verdict)) continue;
        failure.solutions.push_back(suspect.solutions[i]);
        failure.outcomes.push_back(suspect.outcomes[i]);
    }
    if (failure.solutions.empty()) return std::nullopt;
    std::optional<Trial> again = fail_again(failure);
    if (!again && is_the_fork_servers_doing(failure)) return std::nullopt;
    if (again) failure = std::move(*again);
    failure.is_flaky = true;
    if (!rules_.problem.has_referee() && answers_differ(failure, pass, rules_.problem.comparator)) {
        failure.end = End::reference_failed;
        failure.complaint = "it gave two different answers to one input";
    }
    return failure;
}

std::optional<Trial> Search::look_into(Trial suspect, const std::vector<std::size_t>& solutions) {
    // It may have been begun for solutions that have failed since.
    const bool was_stale = std::exchange(suspect.solutions, solutions) != solutions;
    Trial trial = confirm(suspect);
    count(trial);
    if (is_likely_illegal(trial)) return std::nullopt;
    if (trial.end != End::passed && (trial.end != End::illegal || trial.draw.generator)) return trial;
    if (suspect.draw.instrument == Instrument::tracing && ++false_tracing_alarms_ == 3)
        inputs_.give_up(Instrument::tracing);
    if (was_stale || trial.reference_gave_out || suspect.draw.instrument != Instrument::none) return std::nullopt;
    ++false_alarms_;
    return suspect.end == End::failed ? flaky_failure(suspect, trial) : std::nullopt;
}

std::optional<Trial> Search::next_failure(const std::vector<std::size_t>& solutions) {
    for (;;) {
        context_.progress.begin("searching", 0);
        std::optional<Trial> suspect;
        queue_.run([&] { return feed(solutions); },
                   [&](Trial& trial) {
                       if (is_suspect(trial))
                           suspect = std::move(trial);
                       else
                           count(trial);
                       return !suspect;
                   });
        if (!suspect) return std::nullopt;
        if (auto failure = look_into(std::move(*suspect), solutions)) return failure;
    }
}

Diagnostics Search::remarks() const {
    Diagnostics remarks = tally_.remarks(context_);
    for (const auto& [place, remark] : harmless_faults_) remarks.push_back(remark);
    return remarks;
}

Diagnostics Search::weaknesses() const {
    Diagnostics weaknesses;
    if (const auto left_out = reference_range_.describe())
        weaknesses.push_back(warning(*left_out,
                                     "larger ones were run for crashes and limits alone; to check more, raise "
                                     "--time-limit or use a quicker reference"));
    append(weaknesses, tally_.weaknesses(exhausted()));
    return weaknesses;
}

}  // namespace gavel
