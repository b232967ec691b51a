#include "spec/syntax.hpp"

namespace gavel {

bool Terminator::starts(std::string_view lines) const {
    if (!lines.starts_with(text)) return false;
    const std::string_view rest = lines.substr(text.size(), lines.find('\n') - text.size());
    return is_whole_line ? trim(rest).empty() : rest.empty() || rest.front() == ' ';
}

const NamedItem* as_named(const SpecItem& item) {
    return visit_cases(
        item, [](const NamedItem& named) { return &named; },
        [](const ItemLabel&) -> const NamedItem* { return nullptr; });
}

Layout layout_of(const SpecItem& item) {
    using enum Layout;
    return visit_cases(
        item,
        [](const VariableItem& variable) { return variable.hidden == VariableItem::Hidden::no ? tokens : nothing; },
        [](const WordItem&) { return tokens; }, [](const ArrayItem&) { return tokens; },
        [](const ParentsItem&) { return tokens; }, [](const MatrixItem&) { return own_lines; },
        [](const TreeItem&) { return own_lines; }, [](const GraphItem&) { return own_lines; },
        [](const PolygonItem&) { return own_lines; }, [](const RepeatItem&) { return own_lines; },
        [](const ConditionItem&) { return nothing; }, [](const EitherItem&) { return nothing; });
}

}  // namespace gavel
