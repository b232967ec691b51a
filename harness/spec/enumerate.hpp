#pragma once

#include <memory>

#include "spec/syntax.hpp"

namespace gavel {

/// Gives every legal input once, the smallest first: few tokens and small magnitudes before many and large.
class Enumerator {
public:
    /// The spec must outlive it.
    explicit Enumerator(const Spec& spec);
    ~Enumerator();

    /// Nothing when there are no more, or when finding the next would take too long.
    std::optional<std::string> next();

    /// Whether `next` has given every legal input, and said that there are no more.
    bool exhausted() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace gavel
