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
    double points = 0;
};

/// Scores the problem if anything has points. `shares` has one item for each of its tests, and `groups` is <groups>.
void add_polygon_scoring(const Value& groups, const std::vector<PolygonShare>& shares, bool checker_gives_percent,
                         Problem& problem, PackageFaults& faults);

/// The element's `points`, or 0.
double polygon_points(const Value& element);

}  // namespace gavel
