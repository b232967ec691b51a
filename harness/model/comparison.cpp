#include "model/comparison.hpp"

#include <fmt/core.h>

namespace gavel {
namespace {

using Kind = Comparator::Kind;

constexpr std::string_view float_prefix = "float:";

/// Every comparator whose name has no parameter.
constexpr std::pair<std::string_view, Comparator> plain_comparators[] = {
    {"tokens", {}},
    {"lines", {Kind::lines}},
    {"exact", {Kind::exact}},
    {"nocase", {.ignore_case = true}},
    {"unordered", {Kind::unordered}},
    {"prompts", {Kind::prompts}},
};

std::optional<Comparator> plain_comparator(std::string_view name) {
    for (const auto& [known, comparator] : plain_comparators)
        if (known == name) return comparator;
    return std::nullopt;
}

bool names_float(std::string_view name) {
    return name == "float" || name.starts_with(float_prefix);
}

}  // namespace

Strings comparator_names() {
    Strings names;
    for (const auto& [name, comparator] : plain_comparators) names.emplace_back(name);
    names.push_back(std::string(float_prefix) + "EPS");
    return names;
}

Diagnostic tolerated_integer_warning(const std::string& finding, const Location& file) {
    return warning(finding, "the tolerance covers integers too; if they must be exact, use a checker program", file);
}

bool names_comparator(std::string_view name) {
    return plain_comparator(name) || names_float(name);
}

Result<Comparator> parse_comparator(std::string_view name) {
    if (const auto comparator = plain_comparator(name)) return *comparator;
    if (!names_float(name)) {
        return failure(fmt::format("unknown comparator '{}'", name), "use one of " + join(comparator_names(), ", "));
    }
    const auto tolerance = to_number(name.starts_with(float_prefix) ? name.substr(float_prefix.size()) : "");
    if (!tolerance || *tolerance < 0 || *tolerance >= 1) {
        return failure(fmt::format("'{}' needs a tolerance that is at least 0 and less than 1", name),
                       "write it as in float:1e-6");
    }
    return Comparator{.absolute_tolerance = tolerance, .relative_tolerance = tolerance};
}

}  // namespace gavel
