#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "spec/syntax.hpp"

namespace gavel {

/// What is wrong with an array or a graph as a whole, and at which element or edge it shows.
struct StructureFault {
    std::size_t index;
    std::string message;
};

std::optional<StructureFault> order_fault(const SpecItem& array, const std::vector<std::int64_t>& values);

/// `numbers` holds the edges as a Datum does, with every vertex in range.
std::optional<StructureFault> graph_fault(const SpecItem& graph, std::int64_t vertices,
                                          const std::vector<std::int64_t>& numbers);

}  // namespace gavel
