#pragma once

#include "infer/sentences.hpp"

namespace gavel {

/// Reads the longest formula that starts at `at`, and moves past it.
std::optional<Term> read_term(const StatementTokens& tokens, std::size_t& at);

/// Nothing unless the whole subscript is one formula.
std::optional<Term> subscript_term(const std::string& subscript);

/// The comparisons of one sentence.
struct Comparisons {
    std::vector<Relation> relations{};
    /// For each token, whether it is a part of one.
    std::vector<bool> is_used{};
};

/// Chains such as 1 <= l <= r <= n give a relation for each pair of their parts. One with dots, such as
/// a_1 < ... < a_n, gives a_{i-1} < a_i.
Comparisons read_comparisons(const Sentence& sentence, std::size_t index);

}  // namespace gavel
