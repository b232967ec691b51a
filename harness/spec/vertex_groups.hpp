#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

namespace gavel {

/// The connected parts of a graph whose vertices count from 1.
class VertexGroups {
public:
    explicit VertexGroups(std::int64_t vertices) : leaders_(vertices + 1), count_(vertices) {
        std::iota(leaders_.begin(), leaders_.end(), 0);
    }

    std::int64_t leader(std::int64_t vertex) {
        while (leaders_[vertex] != vertex) vertex = leaders_[vertex] = leaders_[leaders_[vertex]];
        return vertex;
    }

    /// Whether they were apart. The leader of `into` leads the result.
    bool join(std::int64_t from, std::int64_t into) {
        from = leader(from);
        into = leader(into);
        if (from == into) return false;
        leaders_[from] = into;
        --count_;
        return true;
    }

    std::int64_t count() const { return count_; }

private:
    std::vector<std::int64_t> leaders_;
    std::int64_t count_;
};

}  // namespace gavel
