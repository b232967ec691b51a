#pragma once

#include "model/prepared_problem.hpp"
#include "model/program.hpp"
#include "spec/enumerate.hpp"
#include "spec/spec.hpp"

namespace gavel {

/// An input to try: its text, or else the run of a generator that will print it.
struct Draw {
    std::string text{};
    std::optional<std::size_t> generator{};
    Strings arguments{};
    bool enumerated = false;
    /// Its largest size variable, where that is known.
    std::int64_t size = 0;
    ValidatorArguments validator_arguments{};
};

/// The sequence of inputs that a search tries. It depends only on the seed and the number of iterations.
class InputSource {
public:
    /// The spec may be null if there are generators.
    InputSource(const Spec* spec, const std::vector<SeededGenerator>& generators, std::uint64_t seed,
                std::optional<std::uint64_t> iterations);

    /// Nothing once every legal input has been given.
    std::optional<Draw> next();
    bool exhausted() const { return enumerator_ && enumerator_->exhausted(); }

private:
    Draw from_generator();
    Draw at_random();

    const Spec* spec_;
    const std::vector<SeededGenerator>& generators_;
    std::uint64_t seed_;
    std::optional<Enumerator> enumerator_;
    bool enumerating_;
    std::uint64_t opening_;
    std::uint64_t draws_per_doubling_;
    std::uint64_t given_ = 0;
    std::uint64_t random_draws_ = 0;
    std::uint64_t generator_runs_ = 0;
};

}  // namespace gavel
