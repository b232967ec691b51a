#include "stress/tally.hpp"

#include <fmt/core.h>

#include "base/display.hpp"
#include "spec/rounds.hpp"

namespace gavel {
namespace {

constexpr std::uint64_t enough_to_judge_variety = 50;

void note_size(LargestInput& largest, const Draw& draw) {
    largest.bytes = std::max(largest.bytes, draw.text.size());
    if (draw.size <= largest.size) return;
    largest.size = draw.size;
    largest.size_name = draw.size_name;
}

}  // namespace

void SearchCounts::add(const SearchCounts& more) {
    for (const auto count :
         {&SearchCounts::iterations, &SearchCounts::distinct_inputs, &SearchCounts::checked_inputs,
          &SearchCounts::cases, &SearchCounts::sanitized, &SearchCounts::rejected, &SearchCounts::suspect})
        this->*count += more.*count;
    if (more.largest.bytes > largest.bytes) largest = more.largest;
    if (more.largest_checked.bytes > largest_checked.bytes) largest_checked = more.largest_checked;
    if (more.slowest && (!slowest || more.slowest->cpu > slowest->cpu)) slowest = more.slowest;
}

void SearchTally::add_suspect(const Trial& trial) {
    if (counts_.suspect++ > 0) return;
    const auto shortened = [](std::string_view text) {
        return cut_to_width(printable(join(split_words(text), " ")), 70);
    };
    first_suspect_ = fmt::format("on \"{}\" it {}", shortened(trial.draw.text),
                                 shortened(trial.complaint.substr(0, trial.complaint.find('\n'))));
}

void SearchTally::add(const Trial& trial) {
    constexpr std::size_t most_answers = 64, start_of_answer = 200;
    const Draw& draw = trial.draw;
    ++counts_.iterations;
    counts_.cases += rules_.spec ? count_cases(*rules_.spec, draw.text) : 1;
    counts_.sanitized += draw.instrument == Instrument::sanitizers;
    if (draw.generator) first_draws_.try_emplace(*draw.generator, draw);
    for (std::size_t i = 0; i < trial.outcomes.size(); ++i) {
        const auto& check = trial.outcomes[i].check;
        if (check && check->tolerated_an_integer && !tolerated_integer_)
            tolerated_integer_ =
                tolerated_integer_warning("on one input, " + check->message, rules_.build_of(trial, i).source);
        note_time(trial, i);
    }
    bool& is_checked = seen_[std::hash<std::string>()(draw.text)];
    counts_.distinct_inputs = seen_.size();
    note_size(counts_.largest, draw);
    if (is_checked || trial.outcomes.empty() || !trial.outcomes.front().check) return;
    is_checked = true;
    ++counts_.checked_inputs;
    note_size(counts_.largest_checked, draw);
    if (!trial.answer) return;
    const std::string answer = trial.answer->read(start_of_answer);
    if (answers_.size() < most_answers || answers_.contains(answer)) ++answers_[answer];
}

void SearchTally::note_time(const Trial& trial, std::size_t position) {
    const BuiltProgram& solution = rules_.solutions[trial.solutions[position]].plain;
    const Duration cpu = trial.outcomes[position].run.cpu;
    if (&rules_.build_of(trial, position) != &solution) return;
    std::optional<SlowestTry>& slowest = counts_.slowest;
    if (!slowest || cpu > slowest->cpu) {
        slowest = {solution.id, cpu, trial.draw.text, slowest ? slowest->recipe : std::nullopt};
        slowest_ = trial.only(position);
    }
    if (!trial.draw.recipe || cpu <= slowest_with_recipe_) return;
    slowest_with_recipe_ = cpu;
    slowest->recipe = trial.draw.recipe;
}

void SearchTally::add_rejected(const Trial& trial) {
    if (counts_.rejected++ == 0) first_rejection_ = trial.complaint;
}

bool SearchTally::is_stuck() const {
    return !rules_.spec && seen_.size() == 1 && counts_.iterations >= 4 * enough_to_judge_variety;
}

Diagnostics SearchTally::remarks(const Context& context) const {
    Diagnostics remarks;
    if (tolerated_integer_) remarks.push_back(*tolerated_integer_);
    if (counts_.suspect > 0)
        remarks.push_back(
            warning(fmt::format("the reference failed on {} of the inferred spec, which may not be legal: {}",
                                count_of(counts_.suspect, "input"), first_suspect_),
                    "they were skipped; correct the spec, or the reference if they are legal",
                    rules_.problem.reference->source));
    std::set<std::string> told;
    for (const auto& [generator, draw] : first_draws_) {
        const BuiltProgram& built = rules_.problem.generators[generator].built;
        const Outcome outcome = context.run_one(ToolJob{ProgramRun{built.program, draw.arguments}});
        if (tool_failure(outcome, built) || decode_text(outcome.output.read()) == draw.text ||
            !told.insert(built.id).second)
            continue;
        remarks.push_back(
            warning("this generator prints other inputs for the same seed, so --seed cannot repeat the run",
                    "seed it with its first argument, not the clock or an address", built.source));
    }
    return remarks;
}

Diagnostics SearchTally::weaknesses(bool exhausted) const {
    Diagnostics weaknesses;
    const std::uint64_t runs = counts_.iterations, checked = counts_.checked_inputs;
    if (!rules_.spec && runs >= 5 && seen_.size() == 1)
        weaknesses.push_back(warning("the generator printed the same input every time, so it ignores its seed",
                                     "seed it with its first argument",
                                     rules_.problem.generators.front().built.source));
    else if (!rules_.spec && runs >= enough_to_judge_variety && seen_.size() * 10 < runs)
        weaknesses.push_back(
            warning(fmt::format("the generator printed only {} different inputs in {} runs", seen_.size(), runs),
                    "seed it with its first argument, not the clock, or widen its ranges",
                    rules_.problem.generators.front().built.source));
    const auto usual =
        std::ranges::max_element(answers_, [](const auto& a, const auto& b) { return a.second < b.second; });
    if (usual != answers_.end() && !exhausted && checked >= enough_to_judge_variety &&
        usual->second * 100 >= checked * 95)
        weaknesses.push_back(warning(fmt::format("{}% of the inputs have the same answer, \"{}\", so they test little",
                                                 usual->second * 100 / checked,
                                                 cut_to_width(printable(join(split_words(usual->first), " ")), 40)),
                                     "narrow the ranges, or use a generator that builds inputs with other answers"));
    return weaknesses;
}

}  // namespace gavel
