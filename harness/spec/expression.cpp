#include <algorithm>

#include "spec/instance.hpp"

namespace gavel {

std::optional<std::int64_t> evaluate(const Expression& expression, std::span<const std::int64_t> variables) {
    using enum Expression::Kind;
    if (expression.kind == constant) return expression.value;
    if (expression.kind == variable) return variables[expression.value];
    const auto left = evaluate(expression.operands.front(), variables);
    const auto right = evaluate(expression.operands.back(), variables);
    if (!left || !right) return std::nullopt;
    const std::int64_t a = *left, b = *right;
    std::int64_t result = 0;
    switch (expression.kind) {
        case add:
            return __builtin_add_overflow(a, b, &result) ? std::nullopt : std::optional(result);
        case subtract:
            return __builtin_sub_overflow(a, b, &result) ? std::nullopt : std::optional(result);
        case multiply:
            return __builtin_mul_overflow(a, b, &result) ? std::nullopt : std::optional(result);
        case divide:
            if (b == 0 || (a == INT64_MIN && b == -1)) return std::nullopt;
            return a / b - (a % b != 0 && (a < 0) != (b < 0));
        default:
            return expression.kind == min ? std::min(a, b) : std::max(a, b);
    }
}

}  // namespace gavel
