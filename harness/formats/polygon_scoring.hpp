#pragma once

#include <string>
#include <vector>

#include "base/value.hpp"
#include "formats/package_faults.hpp"
#include "model/problem.hpp"

namespace gavel {

/// What a <test> says of its score.
struct PolygonShare {
    std::string group;
    /// Absent if it states none.
    std::optional<double> points;
};

/// What the package says of all of its tests' points.
struct PolygonScoringRules {
    bool checker_gives_percent = false;
    bool checker_gives_points = false;
    std::optional<ProgramSource> scorer{};
};

/// Scores the problem if anything has points. `shares` has one item for each of its tests, and `groups` is <groups>.
void add_polygon_scoring(const Value& groups, const std::vector<PolygonShare>& shares, const PolygonScoringRules& rules,
                         Problem& problem, PackageFaults& faults);

/// The element's `points`, or 0.
double polygon_points(const Value& element);

}  // namespace gavel
