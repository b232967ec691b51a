#include "check/compare.hpp"

#include <fmt/core.h>

// The EVP interface would load OpenSSL's providers, which takes longer than most comparisons.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <unordered_map>

#include "check/excerpt.hpp"

namespace gavel {
namespace {

/// Stands for a line's tokens joined by single spaces: a short line itself, or a long line's start and digest.
struct LineKey {
    static constexpr std::size_t capacity = 47;
    /// Forging a collision in 192 bits of SHA-256 takes 2^96 steps.
    static constexpr std::size_t digest_size = 24;
    static constexpr std::size_t head_size = capacity - digest_size;
    static constexpr std::uint8_t digested = capacity + 1;

    std::array<char, capacity> bytes{};
    std::uint8_t size = 0;

    bool operator==(const LineKey&) const = default;

    std::string description() const {
        if (size == 0) return "a blank line";
        return quoted_excerpt({bytes.data(), size == digested ? head_size : size}, size == digested);
    }
};

struct LineKeyHash {
    std::size_t operator()(const LineKey& key) const {
        return std::hash<std::string_view>{}({key.bytes.data(), std::min<std::size_t>(key.size, LineKey::capacity)});
    }
};

class LineKeyBuilder {
public:
    void add(char byte) {
        if (size_ == sizeof pending_) flush();
        pending_[size_++] = byte;
    }

    bool empty() const { return size_ == 0; }

    LineKey finish() {
        if (key_.size != LineKey::digested && size_ <= LineKey::capacity) {
            std::memcpy(key_.bytes.data(), pending_, size_);
            key_.size = static_cast<std::uint8_t>(size_);
            return key_;
        }
        flush();
        unsigned char digest[SHA256_DIGEST_LENGTH];
        SHA256_Final(digest, &digest_);
        std::memcpy(key_.bytes.data() + LineKey::head_size, digest, LineKey::digest_size);
        return key_;
    }

private:
    void flush() {
        if (key_.size != LineKey::digested) {
            key_.size = LineKey::digested;
            std::memcpy(key_.bytes.data(), pending_, LineKey::head_size);
            SHA256_Init(&digest_);
        }
        SHA256_Update(&digest_, pending_, size_);
        size_ = 0;
    }

    LineKey key_;
    SHA256_CTX digest_;
    char pending_[1024];
    std::size_t size_ = 0;
};

LineKey take_line(Cursor& cursor, bool ignore_case) {
    LineKeyBuilder builder;
    bool after_space = false;
    for (std::string_view bytes = cursor.ahead(); !bytes.empty(); bytes = cursor.ahead()) {
        const std::size_t newline = bytes.find('\n');
        for (const char byte : bytes.substr(0, newline)) {
            const bool is_space = is_ascii_space(byte);
            if (!is_space && after_space && !builder.empty()) builder.add(' ');
            if (!is_space) builder.add(ignore_case ? ascii_lower(byte) : byte);
            after_space = is_space;
        }
        cursor.advance(newline == std::string_view::npos ? bytes.size() : newline + 1);
        if (newline != std::string_view::npos) break;
    }
    return builder.finish();
}

/// How often a line occurs, and where it first does.
struct Occurrences {
    std::uint64_t count = 0;
    std::uint64_t line = 0;
    std::uint64_t offset = 0;
};

/// Calls `visit(key, occurrences)` for each line, and once for each run of blank lines that is not at the end.
template <class Visit>
void for_each_line(Cursor& cursor, bool ignore_case, Visit visit) {
    Occurrences blanks;
    for (std::uint64_t line = 1; !cursor.at_end(); ++line) {
        const Occurrences here{1, line, cursor.offset()};
        const LineKey key = take_line(cursor, ignore_case);
        if (key.size == 0) {
            if (blanks.count++ == 0) blanks = here;
            continue;
        }
        if (blanks.count > 0) visit(LineKey{}, blanks);
        blanks = {};
        visit(key, here);
    }
}

struct UnmatchedLine {
    LineKey key;
    Occurrences where;
};

using Tally = std::unordered_map<LineKey, Occurrences, LineKeyHash>;

std::optional<UnmatchedLine> first_left_over(const Tally& tally) {
    std::optional<UnmatchedLine> first;
    for (const auto& [key, where] : tally) {
        if (where.count > 0 && (!first || where.line < first->where.line)) first = {key, where};
    }
    return first;
}

}  // namespace

CheckResult compare_unordered(const Comparator& comparator, Cursor& output, Cursor& answer) {
    Tally wanted;
    std::uint64_t missing_count = 0;
    for_each_line(answer, comparator.ignore_case, [&](const LineKey& key, const Occurrences& where) {
        wanted.try_emplace(key, Occurrences{0, where.line, where.offset}).first->second.count += where.count;
        missing_count += where.count;
    });
    std::optional<UnmatchedLine> surplus;
    for_each_line(output, comparator.ignore_case, [&](const LineKey& key, const Occurrences& where) {
        std::uint64_t matched = 0;
        if (const auto entry = wanted.find(key); entry != wanted.end()) {
            matched = std::min(where.count, entry->second.count);
            entry->second.count -= matched;
        }
        missing_count -= matched;
        if (matched < where.count && !surplus) surplus = {key, where};
    });
    if (!surplus && missing_count == 0) return {};

    const std::optional<UnmatchedLine> missing = first_left_over(wanted);
    const std::string expected =
        missing ? fmt::format("{} (line {} of the answer)", missing->key.description(), missing->where.line)
                : "no more such lines";
    const std::uint64_t answer_offset = missing ? missing->where.offset : answer.offset();
    if (!surplus) return mismatch(output.line(), expected, end_of_output, {output.offset(), answer_offset});
    return mismatch(surplus->where.line, expected, surplus->key.description(), {surplus->where.offset, answer_offset});
}

}  // namespace gavel
