#include "stress/search.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/display.hpp"

namespace gavel {
namespace {

using End = Trial::End;

constexpr std::uint64_t max_skips_in_a_row = 20'000, enough_to_judge_variety = 50;

constexpr int most_repeats = 16;
constexpr std::chrono::seconds repeating_time(2);

std::size_t fingerprint(const Draw& draw) {
    return std::hash<std::string>()(draw.text);
}

}  // namespace

Search::Search(const TrialRules& rules, InputSource& inputs, SearchBudget budget, Executor& executor,
               Progress& progress)
    : rules_(rules),
      inputs_(inputs),
      budget_(budget),
      executor_(executor),
      progress_(progress),
      queue_(rules, executor) {}

/// A generator's repeats count as tries, since only running it shows them. A spec's are free to skip.
bool Search::is_wanted(const Draw& draw) const {
    return reach_.covers(draw) && (!rules_.spec || !seen_.contains(fingerprint(draw)));
}

std::optional<Trial> Search::feed(const std::vector<std::size_t>& solutions) {
    if (budget_.iterations && iterations_ + queue_.queued() >= *budget_.iterations) return std::nullopt;
    for (std::uint64_t skips = 0; !dry_; dry_ = ++skips > max_skips_in_a_row) {
        if (budget_.time && Clock::now() - start_ > *budget_.time && iterations_ > 0) break;
        auto draw = inputs_.next();
        if (!draw) break;
        if (draw->generator || is_wanted(*draw)) return Trial{std::move(*draw), solutions, warm()};
    }
    return std::nullopt;
}

void Search::count(const Trial& trial) {
    ++iterations_;
    if (seen_.insert(fingerprint(trial.draw)).second && trial.answer) {
        reach_.note_answered(trial);
        if (std::string answer = trial.answer->read(200); answers_.size() < 64 || answers_.contains(answer))
            ++answers_[answer];
    }
    dry_ |= !budget_.iterations && !rules_.spec && seen_.size() == 1 && iterations_ >= 4 * enough_to_judge_variety;
    if (const auto now = Clock::now(); now >= next_update_) {
        next_update_ = now + std::chrono::milliseconds(100);
        progress_.detail(fmt::format("{} tries, {:.0f} a second", iterations_, iterations_ / to_seconds(now - start_)));
    }
}

/// A fork server is to blame only if the failure comes every time with one. Otherwise the solution fails now and then.
bool Search::is_the_fork_servers_doing(const Trial& suspect) {
    const auto is_served = [&](std::size_t solution) { return rules_.solutions[solution].server != nullptr; };
    if (!suspect.warm || std::none_of(suspect.solutions.begin(), suspect.solutions.end(), is_served)) return false;
    const auto deadline = Clock::now() + repeating_time;
    for (int repeat = 0; repeat < most_repeats && Clock::now() < deadline; ++repeat)
        if (rules_.confirm(suspect, executor_, true).end != End::failed) return false;
    return true;
}

std::optional<Trial> Search::next_failure(const std::vector<std::size_t>& solutions) {
    for (;;) {
        progress_.begin("searching", 0);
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
        Trial trial = rules_.confirm(*suspect, executor_);
        if (trial.end == End::reference_slow && reach_.note_timeout(trial, rules_.reference->limits.time)) continue;
        if (trial.end != End::generator_failed) count(trial);
        if (trial.end != End::passed) return trial;
        if (was_stale) continue;
        ++false_alarms_;
        if (suspect->end == End::failed && !is_the_fork_servers_doing(*suspect)) ++unrepeatable_;
    }
}

Diagnostics Search::doubts() const {
    Diagnostics doubts;
    if (const auto left_out = reach_.describe())
        doubts.push_back(
            warning(*left_out,
                    "raise --time-limit, or run with no reference to look for crashes and timeouts on large inputs"));
    if (unrepeatable_)
        doubts.push_back(warning(count_of(unrepeatable_, "failure") + " did not happen again when repeated",
                                 "look for uninitialised memory or unseeded randomness, and try --sanitize"));
    if (!rules_.spec && iterations_ >= 5 && seen_.size() == 1)
        doubts.push_back(warning("the generator printed the same input every time, so it ignores its seed",
                                 "seed it with its first argument", rules_.generators.front().path));
    else if (!rules_.spec && iterations_ >= enough_to_judge_variety && seen_.size() * 10 < iterations_)
        doubts.push_back(warning(
            fmt::format("the generator printed only {} different inputs in {} runs", seen_.size(), iterations_),
            "seed it with its first argument, not the clock, or widen its ranges", rules_.generators.front().path));
    const auto usual = std::max_element(answers_.begin(), answers_.end(),
                                        [](const auto& a, const auto& b) { return a.second < b.second; });
    if (usual != answers_.end() && !exhausted() && seen_.size() >= enough_to_judge_variety &&
        usual->second * 100 >= seen_.size() * 95)
        doubts.push_back(warning(fmt::format("{}% of the inputs have the same answer, \"{}\", so they test little",
                                             usual->second * 100 / seen_.size(),
                                             cut_to_width(printable(join(split_words(usual->first), " ")), 40)),
                                 "narrow the ranges, or use a generator that builds inputs with other answers"));
    return doubts;
}

}  // namespace gavel
