#include "spec/rounds.hpp"

namespace gavel {

std::string RoundChecker::key_of(const RoundRule& rule, const Bindings& bindings) const {
    std::string key;
    const auto add_number = [&](Int number) { key.append(reinterpret_cast<const char*>(&number), sizeof number); };
    for (const std::size_t index : rule.items) {
        const std::size_t slot = as_named(repeat_.body[index])->slot;
        add_number(bindings.numbers[slot]);
        if (!std::holds_alternative<VariableItem>(repeat_.body[index]))
            std::ranges::for_each(bindings.sequences[slot].values(), add_number);
    }
    return key;
}

Wide RoundChecker::floor(std::size_t rule) const {
    return last_[rule] ? Wide{*last_[rule]} + repeat_.rules[rule].order.distinct : INT64_MIN;
}

const RoundRule* RoundChecker::add(const Bindings& bindings) {
    const std::vector<RoundRule>& rules = repeat_.rules;
    const auto value_for = [&](const RoundRule& rule) {
        return bindings.numbers[as_named(repeat_.body[rule.items.front()])->slot];
    };
    for (std::size_t i = 0; i < rules.size(); ++i) {
        if (rules[i].order.sorted ? value_for(rules[i]) < floor(i) : keys_[i].contains(key_of(rules[i], bindings)))
            return &rules[i];
    }
    for (std::size_t i = 0; i < rules.size(); ++i) {
        last_[i] = value_for(rules[i]);
        if (!rules[i].order.sorted) keys_[i].insert(key_of(rules[i], bindings));
    }
    return nullptr;
}

const RepeatItem* case_repeat(const Spec& spec) {
    const auto* count = std::get_if<VariableItem>(&spec.items.front());
    if (spec.items.size() != 2 || !count || !count->counts_cases || count->hidden != VariableItem::Hidden::no)
        return nullptr;
    return std::get_if<RepeatItem>(&spec.items.back());
}

Int count_cases(const Spec& spec, std::string_view input) {
    return case_repeat(spec) ? to_integer(trim(input.substr(0, input.find('\n')))).value_or(1) : 1;
}

}  // namespace gavel
