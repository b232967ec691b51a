#pragma once

#include "spec/instance.hpp"

namespace gavel {

/// Lowers one size variable, and says which part each item that depends on it loses.
struct Cut {
    enum class Way {
        drop,
        /// Values that the variable bounds are taken as positions, and follow what they point at.
        /// A graph's vertices go with their edges, where otherwise they merge into a neighbour.
        renumber,
        /// What is dropped is added to what stays.
        merge,
        /// What stays goes to its upper or lower bound, to fail with fewer values.
        maximize,
        minimize,
    };

    /// Points into the instance.
    const Int* variable = nullptr;
    Int amount = 0;
    /// Where the first item that shrinks loses its part, and where the others do.
    Int start = 0;
    Int later_start = 0;
    Way way = Way::drop;
};

/// Mends an edited instance: clamps values, restores orders, and gives each item the size that its variables say.
/// If true, it can be written, though it may not be legal.
bool refit(const Spec& spec, Instance& instance, const Cut& cut);

}  // namespace gavel
