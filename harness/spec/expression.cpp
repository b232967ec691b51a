#include <algorithm>

#include "spec/instance.hpp"

namespace gavel {

std::optional<std::int64_t> evaluate(const Expression& expression, std::span<const std::int64_t> variables) {
    using enum Expression::Kind;
    if (expression.kind == constant) return expression.value;
    if (expression.kind == variable) return variables[expression.value];
    std::optional<std::int64_t> result = expression.kind == negate ? std::optional<std::int64_t>(0) : std::nullopt;
    for (const Expression& operand : expression.operands) {
        const auto next = evaluate(operand, variables);
        if (!next) return std::nullopt;
        if (!result) {
            result = next;
            continue;
        }
        const std::int64_t a = *result, b = *next;
        if (expression.kind == add && __builtin_add_overflow(a, b, &*result)) return std::nullopt;
        if ((expression.kind == subtract || expression.kind == negate) && __builtin_sub_overflow(a, b, &*result))
            return std::nullopt;
        if (expression.kind == multiply && __builtin_mul_overflow(a, b, &*result)) return std::nullopt;
        if (expression.kind == divide && (b == 0 || (a == INT64_MIN && b == -1))) return std::nullopt;
        if (expression.kind == divide) result = a / b - (a % b != 0 && (a < 0) != (b < 0));
        if (expression.kind == min || expression.kind == max)
            result = expression.kind == min ? std::min(a, b) : std::max(a, b);
    }
    return result;
}

}  // namespace gavel
