#pragma once

#include <functional>
#include "spec/random.hpp"

namespace gavel {

/// Within this, cross products fit in 128 bits.
constexpr Int max_coordinate = 4'000'000'000'000'000'000;

// A polygon is x and y, corner by corner.

/// What is wrong with a polygon of three or more corners, and at which corner it shows.
struct CornerFault {
    std::size_t index;
    std::string message;
};

std::optional<CornerFault> polygon_fault(const Numbers& coordinates, bool convex);

/// The most corners that `random_polygon` can fit in a square. For a convex one, the true limit may be a few more.
Int most_corners(Interval range, bool convex);

/// `draw` gives a coordinate in the range.
Numbers random_polygon(SpecRandom& random, Interval range, Int corners, bool convex, const std::function<Int()>& draw);

}  // namespace gavel
