#pragma once

#include "spec/random.hpp"
#include "spec/ranges.hpp"
#include "spec/syntax.hpp"

namespace gavel {

/// An array, word or grid that has been drawn, and that may be changed until the conditions after it are met.
struct Adjustable {
    /// Bound in `bindings`, and known to `ranges`.
    Sequence& sequence;
    const Domain& domain;
    ArrayOrder order;
    /// Of its numbers, or of the codes of its characters.
    Interval range;
    /// Draws `sequence` anew, with as many values, within a part of the range. False if they do not fit.
    std::function<bool(Interval)> redraw;
    /// How far the conditions are from being met by `sequence` as it is now.
    std::function<Wide()> distance;
};

/// A local search. It draws again, then changes single values, then narrows the range, and so keeps as much of the
/// first draw's look as it can. False if it finds nothing.
bool meet_conditions(const Adjustable& item, Ranges& ranges, SpecRandom& random);

}  // namespace gavel
