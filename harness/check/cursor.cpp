#include "check/cursor.hpp"

#include <cstring>

#include "check/byte_loops.hpp"

namespace gavel {
namespace {

// Two of these stay in the processor's cache, and malloc serves each without mmap.
constexpr std::size_t large_capacity = 1 << 16;

}  // namespace

std::uint64_t Cursor::line() {
    line_ += fastest_loops().count_newlines({buffer_ + counted_, position_ - counted_});
    counted_ = position_;
    return line_;
}

void Cursor::refill(std::size_t count) {
    line();
    const char* const unread = buffer_ + position_;
    dropped_bytes_ += position_;
    end_ -= position_;
    position_ = counted_ = 0;
    if (!large_buffer_ && dropped_bytes_ + end_ >= capacity_) {
        large_buffer_ = std::make_unique_for_overwrite<char[]>(large_capacity);
        buffer_ = large_buffer_.get();
        capacity_ = large_capacity;
    }
    std::memmove(buffer_, unread, end_);
    while (end_ < count && !ended_) {
        const std::size_t size = source_.read(buffer_ + end_, capacity_ - end_);
        end_ += size;
        ended_ = size == 0;
    }
}

}  // namespace gavel
