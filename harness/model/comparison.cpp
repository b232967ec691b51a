#include "model/comparison.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace gavel {
namespace {

using Kind = Comparator::Kind;

constexpr std::string_view float_prefix = "float:";

std::optional<Comparator> plain_comparator(std::string_view name) {
    if (name == "tokens") return Comparator{};
    if (name == "lines") return Comparator{Kind::lines};
    if (name == "exact") return Comparator{Kind::exact};
    if (name == "nocase") return Comparator{.ignore_case = true};
    if (name == "unordered") return Comparator{Kind::unordered};
    return std::nullopt;
}

bool names_float(std::string_view name) {
    return name == "float" || name.starts_with(float_prefix);
}

}  // namespace

bool names_comparator(std::string_view name) {
    return plain_comparator(name) || names_float(name);
}

Result<Comparator> parse_comparator(std::string_view name) {
    if (const auto comparator = plain_comparator(name)) return *comparator;
    if (!names_float(name)) {
        return failure(fmt::format("unknown comparator '{}'", name),
                       "use tokens, lines, exact, nocase, unordered or float:EPS");
    }
    const auto tolerance = to_number(name.starts_with(float_prefix) ? name.substr(float_prefix.size()) : "");
    if (!tolerance || *tolerance < 0 || *tolerance >= 1) {
        return failure(fmt::format("'{}' needs a tolerance that is at least 0 and less than 1", name),
                       "write it as in float:1e-6");
    }
    return Comparator{.absolute_tolerance = tolerance, .relative_tolerance = tolerance};
}

}  // namespace gavel
