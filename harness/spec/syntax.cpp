#include "spec/syntax.hpp"

namespace gavel {

OptionalInt evaluate(const Expression& expression, std::span<const Int> variables) {
    using enum Expression::Kind;
    if (expression.kind == constant) return expression.value;
    if (expression.kind == variable) return variables[expression.value];
    const auto left = evaluate(expression.operands.front(), variables);
    const auto right = evaluate(expression.operands.back(), variables);
    if (!left || !right) return std::nullopt;
    const Wide a = *left;
    const Wide b = *right;
    const auto narrow = [](Wide value) { return value == clamp_to_int(value) ? OptionalInt(value) : std::nullopt; };
    switch (expression.kind) {
        case add:
            return narrow(a + b);
        case subtract:
            return narrow(a - b);
        case multiply:
            return narrow(a * b);
        case divide:
            return b == 0 ? std::nullopt : narrow(floor_quotient(a, b));
        case min:
            return std::min(a, b);
        case max:
            return std::max(a, b);
        case constant:
        case variable:
            break;
    }
    return std::nullopt;
}

bool makes_own_lines(const SpecItem& item) {
    return visit_cases(
        item, [](const ScalarItem&) { return false; }, [](const VariableItem&) { return false; },
        [](const ArrayItem&) { return false; }, [](const ParentsItem&) { return false; },
        [](const MatrixItem&) { return true; }, [](const TreeItem&) { return true; },
        [](const GraphItem&) { return true; }, [](const RepeatItem&) { return true; });
}

}  // namespace gavel
