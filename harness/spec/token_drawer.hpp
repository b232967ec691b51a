#pragma once

#include "spec/instance.hpp"
#include "spec/sampler.hpp"

namespace gavel {

/// Draws the tokens of an array, a word or a matrix, once their number and their lengths are settled.
class TokenDrawer {
public:
    TokenDrawer(Sampler& sampler, const Domain& domain, ArrayOrder order)
        : sampler_(sampler), domain_(domain), order_(order) {}

    /// False if too few values of the range are distinct.
    bool draw_numbers(Datum& datum, Interval range, Int count) const;
    /// A pattern's word is only about that long.
    std::string draw_word(Int length) const { return word(*domain_.traits().alphabet, length); }
    /// The rows of a grid are drawn as one text, so that they share a pattern.
    Strings draw_rows(Int count, Int length) const { return rows(*domain_.traits().alphabet, count, length); }
    /// Puts each of the domain's marks in a random place. False if there is no room.
    bool place_marks(Strings& words) const;

    /// Draws as many tokens again, of the same lengths, with numbers or characters within the range.
    bool redraw(Datum& datum, Interval range) const;

private:
    std::string word(const std::string& alphabet, Int length) const;
    Strings rows(const std::string& alphabet, Int count, Int length) const;

    Sampler& sampler_;
    const Domain& domain_;
    ArrayOrder order_;
};

/// Copies the values of a sequence back into the datum that it was made from.
void store_sequence(const Sequence& sequence, Datum& datum);

}  // namespace gavel
