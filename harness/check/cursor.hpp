#pragma once

#include <memory>

#include "base/fd.hpp"
#include "base/text.hpp"

namespace gavel {

/// A place in a stream, with a view of the bytes that follow it. A small text needs no allocation.
class Cursor {
public:
    explicit Cursor(Reader& source) : source_(source) {}
    Cursor(const Cursor&) = delete;
    Cursor& operator=(const Cursor&) = delete;

    /// At least `count` bytes, which must be only a few, unless the stream ends first. Valid until the next call.
    std::string_view ahead(std::size_t count = 1) {
        if (end_ - position_ < count && !ended_) refill(count);
        return {buffer_ + position_, end_ - position_};
    }

    void advance(std::size_t count) { position_ += count; }
    bool at_end() { return ahead().empty(); }
    std::uint64_t offset() const { return dropped_bytes_ + position_; }

    /// Counted from one.
    std::uint64_t line();

private:
    void refill(std::size_t count);

    Reader& source_;
    char small_buffer_[2048];
    std::unique_ptr<char[]> large_buffer_;
    char* buffer_ = small_buffer_;
    std::size_t capacity_ = sizeof small_buffer_;
    std::size_t position_ = 0;
    std::size_t end_ = 0;
    std::uint64_t dropped_bytes_ = 0;
    /// `line_` is the line of the byte at `counted_`.
    std::uint64_t line_ = 1;
    std::size_t counted_ = 0;
    bool ended_ = false;
};

/// The loops that touch every byte of a comparison.
struct ByteLoops {
    /// How many of the first `size` bytes agree before the first pair that does not.
    using CommonPrefix = std::size_t (*)(const char* left, const char* right, std::size_t size);

    CommonPrefix common_prefix;
    CommonPrefix common_prefix_ignoring_case;
    /// The bytes before the first white space.
    std::size_t (*token_size)(std::string_view text);
    std::size_t (*count_newlines)(std::string_view text);
};

const ByteLoops& portable_loops();

/// Uses AVX2 if this processor has it.
const ByteLoops& fastest_loops();

}  // namespace gavel
