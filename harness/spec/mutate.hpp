#pragma once

#include "spec/recipe.hpp"

namespace gavel {

/// A legal input that differs a little from this legal one, if one is found: a value is changed, or copied from
/// elsewhere in it, a part is reordered, repeated or dropped, or one sequence is made like another.
std::optional<std::string> mutate_input(const Spec& spec, const std::string& input, const SourceHints& hints,
                                        std::uint64_t seed);

/// One number of a legal input, which can be set to other values while the rest stays as it is.
class VariedNumber {
public:
    /// Prefers a number with a wide range that is not one of many. Nothing if the input has none that can vary much.
    static std::optional<VariedNumber> choose(const Spec& spec, const std::string& input, std::uint64_t seed);

    Int value() const { return value_; }
    /// What its bounds allow. Other rules may forbid some of it.
    Interval range() const { return range_; }
    /// Nothing if that input is not legal.
    std::optional<std::string> input_with(Int value) const;

private:
    VariedNumber(const Spec& spec, Instance instance) : spec_(&spec), instance_(std::move(instance)) {}

    /// The instance with the number as near to `value` as it can be, and that number.
    std::optional<std::pair<Instance, Int>> nearest(Int value) const;

    const Spec* spec_;
    Instance instance_;
    std::size_t index_ = 0;
    Int value_ = 0;
    Interval range_;
};

}  // namespace gavel
