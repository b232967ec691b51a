#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "spec/instance.hpp"

namespace gavel {

/// A place where an input could have taken its next option.
struct Branch {
    std::uint32_t position = 0;
    std::uint32_t cost = 0;
};

struct Chosen {
    enum class Outcome { made, dead_end, too_large };

    Outcome outcome = Outcome::made;
    Instance instance{};
    std::vector<Branch> branches{};
    std::size_t work = 0;
};

/// For each lower bound, the primes found from it so far.
using PrimeLists = std::map<std::int64_t, std::vector<std::int64_t>>;

/// Makes an input by taking option `choices[i]` at its i-th decision, and option 0, the simplest, after those.
/// Every legal input comes from one list of choices. The result may still break a rule that spans several tokens.
Chosen follow_choices(const Spec& spec, const std::vector<std::uint32_t>& choices, PrimeLists& primes);

}  // namespace gavel
