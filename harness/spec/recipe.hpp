#pragma once

#include "spec/spec.hpp"

namespace gavel {

/// What a program's source suggests trying.
struct SourceHints {
    Numbers numbers{};
    Strings words{};
};

/// What the values of an item look like.
enum class Theme {
    even,
    logarithmic,
    small,
    tiny,
    lowest,
    highest,
    near_low,
    near_high,
    both_ends,
    ascending,
    descending,
    /// Numbers and words from the source, and their neighbours.
    from_source,
    /// Powers, squares, Fibonacci numbers, numbers with many divisors and the like, and their neighbours.
    special_numbers,
    /// Positions and vertices are among the first few, and other values fall, so that one place is improved again and
    /// again.
    crowded,
    // The attacks, which attacks.hpp explains.
    large_primes,
    hash_table,
    quicksort,
    power_sums,
    thue_morse,
    polynomial_hash,
};

/// How to draw an input that hunts for bugs. The same recipe with another cap gives a like input of another size.
struct Recipe {
    enum class Sizes {
        mixed,
        largest,
        /// Two or three cases, each as large as it can be.
        few_cases,
        /// Many cases, each within the cap and with a theme of its own.
        packed,
    };

    std::uint64_t seed = 0;
    /// No size exceeds it, unless its range demands that.
    Int size_cap = INT64_MAX;
    Sizes sizes = Sizes::mixed;
    /// What most items have. Without one, the seed decides.
    std::optional<Theme> theme{};
    /// Every item has the theme, and nothing is done to its values afterwards.
    bool is_pure = false;
    /// Which form an attack takes, the likeliest to work first. Without one, the seed decides.
    std::optional<std::uint64_t> variant{};
    /// Values stay within this of zero where their range allows.
    Int magnitude_cap = INT64_MAX;
    /// The input has at most about this many values for each of `size_cap`: room for a weighted tree and its queries.
    Int values_per_size = 8;
    /// How many cases to pack, if the spec allows.
    Int packed_cases = 200;
    /// By their offsets, items that have a seed and a theme of their own.
    std::map<std::size_t, std::uint64_t> item_seeds{};
};

/// Always legal. Throws as `generate_input` does.
SizedInput draw_input(const Spec& spec, const Recipe& recipe, const SourceHints& hints = {});

/// The recipe with one item drawn in another way.
Recipe vary_recipe(const Spec& spec, Recipe recipe, std::uint64_t seed);

}  // namespace gavel
