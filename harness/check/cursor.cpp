#ifdef __x86_64__
#endif
#include "check/cursor.hpp"

#include <immintrin.h>

#include <algorithm>
#include <cstring>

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

namespace {

template <bool ignore_case>
std::size_t common_prefix(const char* left, const char* right, std::size_t size) {
    constexpr std::size_t word = 8;
    std::size_t at = 0;
    while (at + word <= size && std::memcmp(left + at, right + at, word) == 0) at += word;
    while (at < size && (ignore_case ? ascii_lower(left[at]) == ascii_lower(right[at]) : left[at] == right[at])) ++at;
    return at;
}

std::size_t token_size(std::string_view text) {
    return std::ranges::find_if(text, is_ascii_space) - text.begin();
}

std::size_t count_newlines(std::string_view text) {
    return std::ranges::count(text, '\n');
}

constexpr ByteLoops portable{common_prefix<false>, common_prefix<true>, token_size, count_newlines};

#ifdef __x86_64__

constexpr std::size_t lanes = sizeof(__m256i);

[[gnu::target("avx2")]] __m256i load(const char* bytes) {
    return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes));
}

[[gnu::target("avx2")]] __m256i between(__m256i bytes, char first, char last) {
    return _mm256_and_si256(_mm256_cmpgt_epi8(bytes, _mm256_set1_epi8(static_cast<char>(first - 1))),
                            _mm256_cmpgt_epi8(_mm256_set1_epi8(static_cast<char>(last + 1)), bytes));
}

[[gnu::target("avx2")]] __m256i lower(__m256i bytes) {
    return _mm256_or_si256(bytes, _mm256_and_si256(between(bytes, 'A', 'Z'), _mm256_set1_epi8(0x20)));
}

/// One bit for each lane in which the two are equal.
[[gnu::target("avx2")]] std::uint32_t equal_lanes(__m256i left, __m256i right) {
    return _mm256_movemask_epi8(_mm256_cmpeq_epi8(left, right));
}

template <bool ignore_case>
[[gnu::target("avx2")]] std::size_t common_prefix_avx2(const char* left, const char* right, std::size_t size) {
    std::size_t at = 0;
    for (; at + lanes <= size; at += lanes) {
        const __m256i first = load(left + at);
        const __m256i second = load(right + at);
        const std::uint32_t differing =
            ~(ignore_case ? equal_lanes(lower(first), lower(second)) : equal_lanes(first, second));
        if (differing != 0) return at + __builtin_ctz(differing);
    }
    return at + common_prefix<ignore_case>(left + at, right + at, size - at);
}

[[gnu::target("avx2")]] std::size_t token_size_avx2(std::string_view text) {
    std::size_t at = 0;
    for (; at + lanes <= text.size(); at += lanes) {
        const __m256i bytes = load(text.data() + at);
        const std::uint32_t spaces =
            equal_lanes(bytes, _mm256_set1_epi8(' ')) | _mm256_movemask_epi8(between(bytes, '\t', '\r'));
        if (spaces != 0) return at + __builtin_ctz(spaces);
    }
    return at + token_size(text.substr(at));
}

[[gnu::target("avx2,popcnt")]] std::size_t count_newlines_avx2(std::string_view text) {
    std::size_t count = 0;
    std::size_t at = 0;
    for (; at + lanes <= text.size(); at += lanes) {
        count += __builtin_popcount(equal_lanes(load(text.data() + at), _mm256_set1_epi8('\n')));
    }
    return count + count_newlines(text.substr(at));
}

constexpr ByteLoops avx2{common_prefix_avx2<false>, common_prefix_avx2<true>, token_size_avx2, count_newlines_avx2};

#endif

}  // namespace

const ByteLoops& portable_loops() {
    return portable;
}

const ByteLoops& fastest_loops() {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) return avx2;
#endif
    return portable;
}

}  // namespace gavel
