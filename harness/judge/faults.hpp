#pragma once

#include <map>

#include "base/error.hpp"

namespace gavel {

/// Collects the faults of a stage that runs in parallel, to throw the first few in a fixed order.
class Faults {
public:
    void add(std::size_t position, Diagnostic fault) { faults_.emplace(position, std::move(fault)); }
    void throw_if_any() const;

private:
    std::multimap<std::size_t, Diagnostic> faults_;
};

}  // namespace gavel
