#pragma once

#include "model/prepared_problem.hpp"
#include "spec/recipe.hpp"

namespace gavel {

/// Which build of the solutions runs. One that lacks it runs in its plain build.
enum class Instrument { none, sanitizers, tracing };

/// An input to try: its text, or else the run of a generator that will print it.
struct Draw {
    std::string text{};
    std::optional<std::size_t> generator{};
    Strings arguments{};
    ValidatorArguments validator_arguments{};
    /// What made it, if a recipe did.
    std::optional<Recipe> recipe{};
    /// Its largest size variable, where that is known.
    Int size = 0;
    std::string size_name{};
    bool was_capped = false;
    bool enumerated = false;
    /// If not zero, it is this many small cases.
    Int packed_cases = 0;
    /// The reference is spared it, so only crashes and limits are checked.
    bool is_alone = false;
    /// The reference gets a brief try even beyond its range, since it may be quick on an input this regular.
    bool is_long_shot = false;
    Instrument instrument = Instrument::none;
    /// For its strategy to know it by.
    std::size_t tag = 0;
};

/// What a try has shown, for the strategies to go on from.
struct TryFacts {
    /// A long text is left out.
    Draw draw;
    std::size_t bytes = 0;
    /// The start of the reference's output, and a hash of it all. Absent if the reference gave none.
    std::optional<std::pair<std::string, std::size_t>> answer{};
    bool reference_timed_out = false;
    bool is_legal = true;
    /// Of the slowest solution, in its plain build.
    Duration solution_time{};
    /// Whether that is clearly more than the input's length explains.
    bool solution_was_slow = false;
    /// The time of all the runs of which that is so.
    Duration slow_time{};
    std::string coverage{};
};

}  // namespace gavel
