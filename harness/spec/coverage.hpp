#pragma once

#include "spec/instance.hpp"

namespace gavel {

/// Notes which of a spec's bounds on integers and on lengths of words a set of inputs reaches.
class BoundCoverage {
public:
    explicit BoundCoverage(const Spec& spec) : spec_(spec), bindings_(spec.slots) {}

    void add(const Instance& instance) { walk(spec_.items, instance); }
    /// Such as "n is at most 10, but may be 100000".
    Strings unreached() const;

private:
    /// The values seen of one item, and whether any was at each bound.
    struct Reached {
        std::string name;
        bool low = false;
        bool high = false;
        Int least = INT64_MAX;
        Int most = INT64_MIN;
        Int lowest_bound = INT64_MAX;
        Int highest_bound = INT64_MIN;
    };

    void walk(const SpecBlock& block, const Instance& instance);
    void note(const NamedItem& item, const Datum& datum);

    const Spec& spec_;
    Bindings bindings_;
    /// By the item's place in the spec.
    std::map<std::size_t, Reached> reached_;
};

}  // namespace gavel
