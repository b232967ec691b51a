#include "spec/polygon.hpp"

#include <numeric>
#include <set>

namespace gavel {
namespace {

struct Point {
    Int x = 0;
    Int y = 0;

    auto operator<=>(const Point&) const = default;
    Point operator-(Point other) const { return {x - other.x, y - other.y}; }
};

using Points = std::vector<Point>;

/// 1 if a, b, c turn left, -1 if they turn right, and 0 if they are in a line.
int turn(Point a, Point b, Point c) {
    const Wide cross = Wide{b.x - a.x} * (c.y - a.y) - Wide{b.y - a.y} * (c.x - a.x);
    return (cross > 0) - (cross < 0);
}

std::optional<CornerFault> convexity_fault(const Points& corners) {
    bool has_lowest = false;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Point before = corners[(i + corners.size() - 1) % corners.size()];
        const Point after = corners[(i + 1) % corners.size()];
        if (turn(before, corners[i], after) <= 0) return CornerFault{i, "does not turn left at this corner"};
        if (corners[i] < before && corners[i] < after && std::exchange(has_lowest, true))
            return CornerFault{i, "goes round more than once"};
    }
    return std::nullopt;
}

/// Finds sides that meet, by the sweep of Shamos and Hoey. The corners are distinct, and no side folds back.
class SideSweep {
public:
    explicit SideSweep(const Points& corners) : corners_(corners), active_(Below{this}), places_(corners.size()) {}

    /// Takes the corners in order of x and y. Returns the index of a side that meets another.
    std::optional<std::size_t> run(const std::vector<std::size_t>& order) {
        for (const std::size_t corner : order) {
            const std::size_t sides[] = {(corner + corners_.size() - 1) % corners_.size(), corner};
            for (const std::size_t side : sides) {
                if (ends_of(side).second == corners_[corner] && !remove(side)) return side_;
            }
            for (const std::size_t side : sides) {
                if (ends_of(side).first == corners_[corner] && !insert(side)) return side_;
            }
        }
        return std::nullopt;
    }

private:
    /// Compares two sides where the later one starts.
    struct Below {
        const SideSweep* sweep;

        bool operator()(std::size_t a, std::size_t b) const {
            auto first = sweep->ends_of(a), second = sweep->ends_of(b);
            const bool swapped = second.first < first.first;
            if (swapped) std::swap(first, second);
            int side = turn(first.first, first.second, second.first);
            if (side == 0) side = turn(first.first, first.second, second.second);
            return swapped ? side < 0 : side > 0;
        }
    };

    std::pair<Point, Point> ends_of(std::size_t side) const {
        return std::minmax(corners_[side], corners_[(side + 1) % corners_.size()]);
    }

    bool are_apart(std::size_t first, std::size_t second) {
        side_ = std::max(first, second);
        const std::size_t gap = side_ - std::min(first, second);
        if (gap == 1 || gap == corners_.size() - 1) return true;
        const auto [a, b] = ends_of(first);
        const auto [c, d] = ends_of(second);
        return b < c || d < a || turn(a, b, c) * turn(a, b, d) > 0 || turn(c, d, a) * turn(c, d, b) > 0;
    }

    bool insert(std::size_t side) {
        const auto [place, is_new] = active_.insert(side);
        places_[side] = place;
        side_ = side;
        return is_new && (place == active_.begin() || are_apart(*std::prev(place), side)) &&
               (std::next(place) == active_.end() || are_apart(*std::next(place), side));
    }

    bool remove(std::size_t side) {
        const auto above = active_.erase(places_[side]);
        return above == active_.begin() || above == active_.end() || are_apart(*std::prev(above), *above);
    }

    const Points& corners_;
    std::set<std::size_t, Below> active_;
    std::vector<std::set<std::size_t, Below>::iterator> places_;
    std::size_t side_ = 0;
};

std::optional<CornerFault> simplicity_fault(const Points& corners) {
    std::vector<std::size_t> order(corners.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(corners[i], i); });
    for (std::size_t i = 1; i < order.size(); ++i) {
        if (corners[order[i]] == corners[order[i - 1]]) return CornerFault{order[i], "has this corner twice"};
    }
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Point before = corners[(i + corners.size() - 1) % corners.size()];
        const Point after = corners[(i + 1) % corners.size()];
        if (turn(before, corners[i], after) == 0 && (before < corners[i]) != (corners[i] < after))
            return CornerFault{i, "folds back at this corner"};
    }
    const auto side = SideSweep(corners).run(order);
    return side ? std::optional(CornerFault{*side, "meets itself on the side from this corner"}) : std::nullopt;
}

/// A convex polygon has the most corners when its sides are the shortest steps, one in each direction. Steps with
/// |x| + |y| = s come in fours, and each four adds s to the width and to the height.
struct StepTotals {
    Int fours = 0;
    Int width = 0;
};

/// For each s, the totals of the steps up to it. They go past the limit on an input.
const std::vector<StepTotals>& step_totals() {
    static const std::vector<StepTotals> totals = [] {
        Numbers totients(4000);
        std::iota(totients.begin(), totients.end(), 0);
        std::vector<StepTotals> sums(1);
        for (Int s = 1; s < std::ssize(totients); ++s) {
            for (Int multiple = 2 * s; multiple < std::ssize(totients); multiple += s)
                totients[multiple] -= totients[s];
            sums.push_back({sums.back().fours + totients[s], sums.back().width + totients[s] * s});
        }
        return sums;
    }();
    return totals;
}

/// So many steps to the right or straight up, the shortest first.
Points shortest_steps(std::size_t count) {
    Points steps;
    for (Int s = 1; steps.size() < count; ++s) {
        // From the diagonal outward, since a last step without its partner must fit both ways.
        for (Int k = 0; k <= s; ++k) {
            const Int x = s / 2 + (k % 2 != 0 ? (k + 1) / 2 : -k / 2);
            if (x >= 1 && x <= s && std::gcd(x, s - x) == 1) steps.insert(steps.end(), {{x, s - x}, {s - x, -x}});
        }
    }
    steps.resize(count);
    for (Point& step : steps) step = std::max(step, Point{} - step);
    return steps;
}

/// The same in random directions. Neither part of a step is beyond `reach`.
Points random_steps(SpecRandom& random, std::size_t count, Int reach) {
    Points directions;
    top_up_distinct(directions, count, [&] {
        const Point step{random.within({1, reach}), random.within({-reach, reach})};
        const Int divisor = std::gcd(step.x, step.y);
        return Point{step.x / divisor, step.y / divisor};
    });
    return directions;
}

/// The outline that takes each step, and then each in reverse, stretched and moved to a random place in the range.
Points outline_of_steps(SpecRandom& random, Points steps, Interval range) {
    std::ranges::sort(steps, [](Point a, Point b) { return turn({}, a, b) > 0; });
    Points corners{{}};
    for (std::size_t i = 0; i + 1 < 2 * steps.size(); ++i) {
        corners.push_back(corners.back() - (i < steps.size() ? Point{} - steps[i] : steps[i - steps.size()]));
    }
    for (Int Point::*axis : {&Point::x, &Point::y}) {
        const auto [lowest, highest] = std::ranges::minmax(corners, {}, axis);
        const Int size = highest.*axis - lowest.*axis;
        const Int most = (range.high - range.low) / size;
        const Int factor = random.one_in(4) ? 1 : most;
        const Int start = random.within({range.low, range.high - size * factor});
        for (Point& corner : corners) corner.*axis = start + (corner.*axis - lowest.*axis) * factor;
    }
    return corners;
}

Points convex_hull(Points points) {
    std::ranges::sort(points);
    Points hull;
    for (int half = 0; half < 2; ++half) {
        const std::size_t start = hull.size();
        for (const Point point : points) {
            while (hull.size() >= start + 2 && turn(hull[hull.size() - 2], hull.back(), point) <= 0) hull.pop_back();
            hull.push_back(point);
        }
        hull.pop_back();
        std::ranges::reverse(points);
    }
    return hull;
}

Points convex_polygon(SpecRandom& random, Interval range, Int count, const std::function<Int()>& draw) {
    constexpr Int most_from_hull = 12;
    Points corners(count <= most_from_hull ? count * count : 1);
    for (Point& point : corners) point = {draw(), draw()};
    corners = convex_hull(corners);
    if (std::ssize(corners) < count) {
        // Dropping some corners of a larger one takes its symmetry away.
        const Int steps = (random.within({count, std::min(count + count / 2 + 2, most_corners(range, true))}) + 1) / 2;
        const Int reach = (range.high - range.low) / steps;
        const bool is_roomy = Wide{reach} * reach >= 4 * steps;
        corners =
            outline_of_steps(random, is_roomy ? random_steps(random, steps, reach) : shortest_steps(steps), range);
    }
    Points kept;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        if (static_cast<Int>(random.up_to(corners.size() - i - 1)) < count - std::ssize(kept))
            kept.push_back(corners[i]);
    }
    return kept;
}

/// In order of x and y.
Points distinct_points(SpecRandom& random, Interval range, Int count, const std::function<Int()>& draw) {
    const Wide side = Wide{range.high} - range.low + 1;
    Points points;
    if (side * side > 3 * Wide{count}) {
        while (std::ssize(points) < count) points.push_back({draw(), draw()});
        top_up_distinct(points, count, [&] { return Point{random.within(range), random.within(range)}; });
        return points;
    }
    for (Int i = 0; i < side * side; ++i)
        points.push_back({range.low + static_cast<Int>(i / side), range.low + static_cast<Int>(i % side)});
    random.shuffle(points);
    points.resize(count);
    std::ranges::sort(points);
    return points;
}

/// Out along the points below the line from the first to the last, and back along those above it.
Points monotone_outline(const Points& sorted) {
    const auto side_of = [&](Point point) { return turn(sorted.front(), sorted.back(), point); };
    const int back = std::ranges::any_of(sorted, [&](Point point) { return side_of(point) > 0; }) ? 1 : -1;
    Points corners = sorted;
    const auto way_back = std::ranges::stable_partition(corners, [&](Point point) { return side_of(point) != back; });
    std::ranges::reverse(way_back);
    return corners;
}

/// By their angle from the first point.
Points star_outline(Points sorted) {
    const Point centre = sorted.front();
    std::stable_sort(sorted.begin() + 1, sorted.end(), [&](Point a, Point b) { return turn(centre, a, b) > 0; });
    const Point last = sorted.back();
    std::reverse(
        std::find_if(sorted.begin() + 1, sorted.end(), [&](Point point) { return turn(centre, point, last) == 0; }),
        sorted.end());
    return sorted;
}

Points simple_polygon(SpecRandom& random, Interval range, Int count, const std::function<Int()>& draw) {
    if (count <= most_corners(range, true) && random.one_in(6)) return convex_polygon(random, range, count, draw);
    Points points = distinct_points(random, range, count, draw);
    while (std::ranges::all_of(points, [&](Point point) { return turn(points[0], points[1], point) == 0; })) {
        points = distinct_points(random, range, count, [&] { return random.within(range); });
    }
    return random.one_in(2) ? monotone_outline(points) : star_outline(points);
}

Interval usable_part(Interval range) {
    return {std::max(range.low, -max_coordinate), std::min(range.high, max_coordinate)};
}

}  // namespace

std::optional<CornerFault> polygon_fault(const Numbers& coordinates, bool convex) {
    Points corners;
    for (std::size_t i = 0; i < coordinates.size(); i += 2) {
        if (!usable_part({}).holds(coordinates[i]) || !usable_part({}).holds(coordinates[i + 1]))
            return CornerFault{i / 2, "has a coordinate past the limit of 4e18"};
        corners.push_back({coordinates[i], coordinates[i + 1]});
    }
    return convex ? convexity_fault(corners) : simplicity_fault(corners);
}

Int most_corners(Interval range, bool convex) {
    range = usable_part(range);
    if (range.low >= range.high) return 0;
    const Int width = range.high - range.low;
    if (!convex) return clamp_to_int((Wide{width} + 1) * (Wide{width} + 1));
    const std::vector<StepTotals>& totals = step_totals();
    const auto next = std::ranges::upper_bound(totals, width, {}, &StepTotals::width);
    if (next == totals.end()) return 4 * totals.back().fours;
    const Int s = next - totals.begin();
    const Int spare = width - std::prev(next)->width;
    const std::size_t fours = spare / s;
    // The longer part of the next step, in the order of `shortest_steps`.
    Int longer = s / 2 + s % 2;
    while (s > 2 && std::gcd(longer, s) != 1) ++longer;
    return 4 * static_cast<Int>(std::prev(next)->fours + fours) + (fours == 0 && spare >= longer ? 2 : 0);
}

Numbers random_polygon(SpecRandom& random, Interval range, Int corners, bool convex, const std::function<Int()>& draw) {
    range = usable_part(range);
    const std::function<Int()> usable_draw = [&] { return std::clamp(draw(), range.low, range.high); };
    Points points = (convex ? convex_polygon : simple_polygon)(random, range, corners, usable_draw);
    if (!convex && random.one_in(2)) std::ranges::reverse(points);
    std::rotate(points.begin(), points.begin() + random.within({0, corners - 1}), points.end());
    Numbers coordinates;
    for (const Point point : points) coordinates.insert(coordinates.end(), {point.x, point.y});
    return coordinates;
}

}  // namespace gavel
