#pragma once

#include <unordered_set>

#include "spec/syntax.hpp"

namespace gavel {

/// Checks the rounds of a repeat, one after another, against its rules.
class RoundChecker {
public:
    explicit RoundChecker(const RepeatItem& repeat)
        : repeat_(repeat), keys_(repeat.rules.size()), last_(repeat.rules.size()) {}

    /// Takes the round that `bindings` holds, or else returns the rule that it breaks.
    const RoundRule* add(const Bindings& bindings);
    /// The least value that the next round may have under an order.
    Wide floor(std::size_t rule) const;

private:
    std::string key_of(const RoundRule& rule, const Bindings& bindings) const;

    const RepeatItem& repeat_;
    std::vector<std::unordered_set<std::string>> keys_;
    std::vector<OptionalInt> last_;
};

/// The repeat of a spec that is a number of cases, and then those cases. Null for any other spec.
const RepeatItem* case_repeat(const Spec& spec);

/// How many cases a legal input has. It is 1 if the spec has no `case_repeat`.
Int count_cases(const Spec& spec, std::string_view input);

}  // namespace gavel
