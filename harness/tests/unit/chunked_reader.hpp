#pragma once

#include <algorithm>
#include <random>
#include <string_view>

#include "base/fd.hpp"

namespace gavel {

/// Hands out a text in pieces of random size, as a pipe might.
class ChunkedReader final : public Reader {
public:
    ChunkedReader(std::string_view bytes, unsigned seed, std::size_t largest_chunk)
        : bytes_(bytes), random_(seed), largest_chunk_(largest_chunk) {}

    std::size_t read(char* buffer, std::size_t capacity) override {
        return bytes_.read(buffer, std::min<std::size_t>(capacity, 1 + random_() % largest_chunk_));
    }

private:
    MemoryReader bytes_;
    std::minstd_rand random_;
    std::size_t largest_chunk_;
};

}  // namespace gavel
