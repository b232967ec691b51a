#include "spec/generator.hpp"
#include "spec/limits.hpp"

namespace gavel {
namespace {

using Style = Sampler::Style;
using Sizes = InputPlan::Sizes;

constexpr std::int64_t small_size = 8;
constexpr std::int64_t small_budget = 300;
constexpr std::int64_t random_budget = 3'000'000;

std::int64_t budget_for(std::int64_t size, std::int64_t values_each) {
    return std::clamp<std::int64_t>(size, 1, max_input_values / values_each) * values_each;
}

}  // namespace

std::string generate_input(const Spec& spec, std::uint64_t seed, InputSize size) {
    InputPlan plan{Style::even, Sizes::any, INT64_MAX, random_budget};
    if (size == InputSize::small) plan = {Style::small, Sizes::any, small_size, small_budget};
    if (size == InputSize::max) {
        plan = {Style::even, Sizes::at_cap};
        InputGenerator(spec, seed, {plan.style, plan.sizes, plan.size_cap, plan.budget, true}).make();
    }
    return InputGenerator(spec, seed, plan).make().text;
}

SizedInput draw_input(const Spec& spec, std::uint64_t seed, std::int64_t size_cap) {
    // Three values for each leave room for a weighted tree at the cap.
    return InputGenerator(spec, seed, {Style::hunting, Sizes::any, size_cap, budget_for(size_cap, 3)}).make();
}

SizedInput input_of_size(const Spec& spec, std::uint64_t seed, std::int64_t size) {
    return InputGenerator(spec, seed, {Style::even, Sizes::at_cap, size, max_input_values}).make();
}

}  // namespace gavel
