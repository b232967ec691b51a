#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "spec/descent.hpp"

namespace gavel {

/// One kind of token of an input, taken out so that it can be edited with no thought for the structure around it.
template <class Token>
struct Tokens {
    std::vector<Token> values;
    /// That input with these in place of `values`. It stays usable after a better input is found.
    std::function<Descent::Candidate(const std::vector<Token>&)> write;
};

/// Lowers numbers in chunks, together, singly and in pairs. `current` gives those of the best input.
void lower_numbers(Descent& descent, std::int64_t effort, const std::function<Tokens<std::int64_t>()>& current);

/// Drops characters, and replaces them with simpler ones. `alphabet` gives a word's characters, the simplest first.
void simplify_words(Descent& descent, std::int64_t effort, const std::function<Tokens<std::string>()>& current,
                    const std::function<std::string(std::size_t word)>& alphabet);

}  // namespace gavel
