#include "stress/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <csignal>

#include "base/display.hpp"
#include "check/compare.hpp"

namespace gavel {
namespace {

/// Its tokens, with a long word counting by its letters.
std::int64_t bulk_of(const Draw& draw) {
    std::int64_t tokens = 0, length = 0;
    for (const char c : draw.text) {
        length = is_ascii_space(c) ? 0 : length + 1;
        tokens += length == 1 || length > 20 || (length > 0 && c >= 'A');
    }
    return std::max(tokens, draw.size);
}

double magnitude_of(const Draw& draw) {
    double largest = 0;
    for (const std::string& token : split_words(draw.text))
        largest = std::max(largest, std::abs(to_number(token).value_or(0)));
    return largest;
}

}  // namespace

bool ReferenceRange::covers(const Draw& draw) const {
    return (!most_tokens_ || bulk_of(draw) <= *most_tokens_) &&
           (!most_magnitude_ || magnitude_of(draw) <= *most_magnitude_);
}

void ReferenceRange::note_answered(const Trial& trial) {
    answered_any_ = true;
    slowest_answer_ = std::max(slowest_answer_, trial.reference_time);
    if (std::ssize(trial.draw.text) > largest_answered_)
        largest_answered_ = std::max(largest_answered_, bulk_of(trial.draw));
}

bool ReferenceRange::note_timeout(const Trial& trial, Duration limit) {
    // The enumeration grows slowly, so a reference that was quick until now has hung.
    if (!answered_any_ || (trial.draw.enumerated && slowest_answer_ < limit / 20)) return false;
    const std::int64_t bulk = bulk_of(trial.draw);
    if (bulk > largest_answered_ || (bulk > 16 && slowest_answer_ > limit / 20))
        most_tokens_ = std::min(bulk - 1, std::max(largest_answered_, bulk / 2));
    else
        most_magnitude_ =
            std::floor(trial.draw.enumerated ? magnitude_of(trial.draw) - 1 : magnitude_of(trial.draw) / 16);
    return true;
}

std::optional<std::string> ReferenceRange::describe() const {
    Strings bounds;
    if (most_tokens_) bounds.push_back(fmt::format("{} tokens", *most_tokens_));
    if (most_magnitude_) bounds.push_back(fmt::format("values up to {:.0f}", *most_magnitude_));
    if (bounds.empty()) return std::nullopt;
    return "the reference is too slow for large inputs, so the search stayed within " + join(bounds, " and ");
}

namespace {

using End = Trial::End;

constexpr std::uint64_t max_skips_in_a_row = 20'000, enough_to_judge_variety = 50;

constexpr int most_repeats = 16;
constexpr std::chrono::seconds repeating_time(2);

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

std::size_t fingerprint(const Draw& draw) {
    return std::hash<std::string>()(draw.text);
}

}  // namespace

Search::Search(const TrialRules& rules, InputSource& inputs, SearchBudget budget, std::uint64_t fresh_interval,
               const Context& context)
    : rules_(rules),
      inputs_(inputs),
      budget_(budget),
      fresh_interval_(fresh_interval),
      context_(context),
      queue_(rules, context) {}

/// A generator's repeats count as tries, since only running it shows them. A spec's are free to skip.
bool Search::is_wanted(const Draw& draw) const {
    return reference_range_.covers(draw) && (!rules_.spec || !seen_.contains(fingerprint(draw)));
}

std::optional<Trial> Search::feed(const std::vector<std::size_t>& solutions) {
    if (budget_.iterations && iterations_ + queue_.queued() >= *budget_.iterations) return std::nullopt;
    for (std::uint64_t skips = 0; !ran_out_; ++skips) {
        ran_out_ = skips > max_skips_in_a_row;
        if (budget_.time && Clock::now() - start_ > *budget_.time && iterations_ > 0) break;
        auto draw = inputs_.next();
        if (!draw) break;
        if (draw->generator || is_wanted(*draw))
            return Trial{.draw = std::move(*draw),
                         .solutions = solutions,
                         .uses_fork_servers = uses_fork_servers(),
                         .fresh_solutions = ++fed_ % fresh_interval_ == 0};
    }
    return std::nullopt;
}

void Search::count(const Trial& trial) {
    ++iterations_;
    if (trial.draw.generator) first_draws_.try_emplace(*trial.draw.generator, trial.draw);
    for (std::size_t i = 0; i < trial.outcomes.size() && !tolerated_integer_; ++i)
        if (const auto& check = trial.outcomes[i].check; check && check->tolerated_an_integer)
            tolerated_integer_ = tolerated_integer_warning("on one input, " + check->message,
                                                           rules_.solutions[trial.solutions[i]].source);
    if (seen_.insert(fingerprint(trial.draw)).second && trial.answer) {
        reference_range_.note_answered(trial);
        if (std::string answer = trial.answer->read(200); answers_.size() < 64 || answers_.contains(answer))
            ++answers_[answer];
    }
    ran_out_ |= !budget_.iterations && !rules_.spec && seen_.size() == 1 && iterations_ >= 4 * enough_to_judge_variety;
    if (const auto now = Clock::now(); now >= next_update_) {
        next_update_ = now + std::chrono::milliseconds(100);
        context_.progress.detail(
            fmt::format("{} tries, {:.0f} a second", iterations_, iterations_ / to_seconds(now - start_)));
    }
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
    failure.is_flaky = true;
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

std::optional<Trial> Search::next_failure(const std::vector<std::size_t>& solutions) {
    for (;;) {
        context_.progress.begin("searching", 0);
        std::optional<Trial> suspect;
        queue_.run([&] { return feed(solutions); },
                   [&](Trial& trial) {
                       // It was judged wanted before the trials ahead of it were in.
                       if (trial.end != End::generator_failed && !is_wanted(trial.draw)) {
                           iterations_ += !rules_.spec;
                           return true;
                       }
                       if (trial.end == End::passed)
                           count(trial);
                       else
                           suspect = std::move(trial);
                       return !suspect;
                   });
        if (!suspect) return std::nullopt;

        const bool was_stale = std::exchange(suspect->solutions, solutions) != solutions;
        Trial trial = rules_.confirm(*suspect, context_);
        if (trial.end == End::reference_slow &&
            reference_range_.note_timeout(trial, rules_.problem.reference->limits.time))
            continue;
        if (trial.end != End::generator_failed) count(trial);
        if (trial.end != End::passed) return trial;
        if (was_stale) continue;
        ++false_alarms_;
        if (auto failure = suspect->end == End::failed ? flaky_failure(*suspect, trial) : std::nullopt) return failure;
    }
}

Diagnostics Search::remarks() const {
    Diagnostics remarks;
    if (tolerated_integer_) remarks.push_back(*tolerated_integer_);
    std::set<std::string> told;
    for (const auto& [generator, draw] : first_draws_) {
        const BuiltProgram& built = rules_.problem.generators[generator].built;
        const Outcome outcome = context_.run_one(ToolJob{{built.program, draw.arguments}});
        if (!tool_failure(outcome, built) && decode_text(outcome.output.read()) != draw.text &&
            told.insert(built.id).second)
            remarks.push_back(
                warning("this generator prints other inputs for the same seed, so --seed cannot repeat the run",
                        "seed it with its first argument, not the clock or an address", built.source));
    }
    return remarks;
}

Diagnostics Search::weaknesses() const {
    Diagnostics weaknesses;
    if (const auto left_out = reference_range_.describe())
        weaknesses.push_back(
            warning(*left_out,
                    "raise --time-limit, or run with no reference to look for crashes and timeouts on large inputs"));

    if (!rules_.spec && iterations_ >= 5 && seen_.size() == 1)
        weaknesses.push_back(warning("the generator printed the same input every time, so it ignores its seed",
                                     "seed it with its first argument",
                                     rules_.problem.generators.front().built.source));
    else if (!rules_.spec && iterations_ >= enough_to_judge_variety && seen_.size() * 10 < iterations_)
        weaknesses.push_back(
            warning(fmt::format("the generator printed only {} different inputs in {} runs", seen_.size(), iterations_),
                    "seed it with its first argument, not the clock, or widen its ranges",
                    rules_.problem.generators.front().built.source));
    const auto usual = std::ranges::max_element(answers_, {}, &decltype(answers_)::value_type::second);
    if (usual != answers_.end() && !exhausted() && seen_.size() >= enough_to_judge_variety &&
        usual->second * 100 >= seen_.size() * 95)
        weaknesses.push_back(warning(fmt::format("{}% of the inputs have the same answer, \"{}\", so they test little",
                                                 usual->second * 100 / seen_.size(),
                                                 cut_to_width(printable(join(split_words(usual->first), " ")), 40)),
                                     "narrow the ranges, or use a generator that builds inputs with other answers"));
    return weaknesses;
}

}  // namespace gavel
