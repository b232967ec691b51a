#include "stress/input_source.hpp"

#include <algorithm>
#include <random>

#include "base/digest.hpp"
#include "judge/tools.hpp"

namespace gavel {
namespace {

constexpr std::uint64_t longest_opening = 256;
/// Sizes double until they pass 2 to this power, which is past what a spec may ask for.
constexpr std::uint64_t top_level = 26;

/// Mostly small, since a small input costs far less and finds most bugs.
std::uint64_t settled_level(std::mt19937_64& random) {
    const std::uint64_t percent = random() % 100;
    return percent < 75   ? 3 + random() % 3
           : percent < 95 ? 6 + random() % 5
           : percent < 99 ? 11 + random() % 4
                          : top_level;
}

}  // namespace

InputSource::InputSource(const Spec* spec, const std::vector<SeededGenerator>& generators, std::uint64_t seed,
                         std::optional<std::uint64_t> iterations)
    : spec_(spec),
      generators_(generators),
      seed_(sha256_prefix(std::to_string(seed))),
      enumerating_(spec),
      opening_(std::min(longest_opening, iterations.value_or(UINT64_MAX) / 2)),
      draws_per_doubling_(std::clamp<std::uint64_t>(iterations.value_or(UINT64_MAX) / 100, 1, 8)) {
    if (spec) enumerator_.emplace(*spec);
}

std::optional<Draw> InputSource::next() {
    if (!spec_) return from_generator();
    // After the opening, one input in four carries the enumeration on, and one comes from a generator.
    const std::uint64_t turn = given_++;
    if (enumerating_ && (turn < opening_ || turn % 4 == 0)) {
        if (auto text = enumerator_->next()) return Draw{.text = std::move(*text), .enumerated = true};
        enumerating_ = false;
    }
    if (exhausted()) return std::nullopt;
    return turn % 4 == 2 && !generators_.empty() ? from_generator() : at_random();
}

Draw InputSource::from_generator() {
    const std::uint64_t run = generator_runs_++;
    const std::size_t which = run % generators_.size();
    return {.generator = which,
            .arguments = with_seed(generators_[which].arguments, (seed_ + run) % (1U << 31)),
            .validator_arguments = generators_[which].validator_arguments};
}

Draw InputSource::at_random() {
    std::mt19937_64 random(seed_ + ++random_draws_);
    const std::uint64_t rising = 2 + random_draws_ / draws_per_doubling_;
    // Past 2^17 one draw a level is enough: each costs as much as hundreds of small ones.
    const std::uint64_t quickened = rising <= 17 ? rising : 18 + 2 * (random_draws_ - 16 * draws_per_doubling_);
    const std::uint64_t level = quickened <= top_level ? quickened : settled_level(random);
    SizedInput input = draw_input(*spec_, random(), std::int64_t{1} << level);
    return {.text = std::move(input.text), .size = input.size};
}

}  // namespace gavel
