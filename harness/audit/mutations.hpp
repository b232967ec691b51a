#pragma once

#include "base/text.hpp"

namespace gavel {

/// A small change to a source, such as a contestant might make by mistake.
struct Mutation {
    enum class Kind { bound, narrower_type, dropped_case, number, other_operator };

    Kind kind;
    std::size_t offset = 0;
    std::size_t size = 0;
    std::string replacement{};
};

/// In an order that depends on the seed, in which the kinds take turns. `language` is a name in the language table.
std::vector<Mutation> find_mutations(std::string_view source, const std::string& language, std::uint64_t seed);

}  // namespace gavel
