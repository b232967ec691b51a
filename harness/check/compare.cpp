#include "check/compare.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "check/excerpt.hpp"
#include "check/matching_run.hpp"
#include "check/numbers.hpp"

namespace gavel {

CheckResult compare(const Comparator& comparator, Reader& output, Reader& answer) {
    if (comparator.kind == Comparator::Kind::anything) return {};
    if (comparator.kind == Comparator::Kind::prompts) return compare_past_prompts(read_all(output), read_all(answer));
    if (comparator.kind == Comparator::Kind::json) return compare_json(comparator, read_all(output), read_all(answer));
    Cursor output_cursor(output);
    Cursor answer_cursor(answer);
    if (comparator.kind == Comparator::Kind::unordered)
        return compare_unordered(comparator, output_cursor, answer_cursor);
    return compare_ordered(comparator, output_cursor, answer_cursor);
}

namespace {

using Kind = Comparator::Kind;
using Rejection = std::optional<CheckResult>;

/// Passes over one token of any length, keeping only its start and its value.
class Token {
public:
    Token(Cursor& cursor, bool may_be_number) : cursor_(cursor), may_be_number_(may_be_number) {}

    /// The next bytes of the token. Empty at its end.
    std::string_view piece() {
        const std::string_view bytes = cursor_.ahead();
        return bytes.substr(0, fastest_loops().token_size(bytes));
    }

    void take(std::string_view bytes) {
        head_size_ += bytes.copy(head_ + head_size_, sizeof head_ - head_size_);
        if (may_be_number_) number_.feed(bytes);
        cursor_.advance(bytes.size());
    }

    void take_rest() {
        for (std::string_view bytes = piece(); !bytes.empty(); bytes = piece()) take(bytes);
    }

    std::optional<double> number() const { return number_.value(); }

    bool is_other_integer_than(const Token& other) const {
        return number_.is_integer() && other.number_.is_integer() && !number_.is_same_integer(other.number_);
    }

    std::string description() const {
        return head_size_ == 0 ? std::string(end_of_output) : quoted_excerpt({head_, head_size_});
    }

private:
    Cursor& cursor_;
    bool may_be_number_;
    DecimalParser number_;
    char head_[excerpt_size + 1];
    std::size_t head_size_ = 0;
};

std::string describe_next(Cursor& cursor) {
    const std::string_view bytes = cursor.ahead(excerpt_size + 1);
    if (bytes.empty()) return std::string(end_of_output);
    switch (bytes.front()) {
        case '\n':
            return std::string(end_of_line);
        case ' ':
            return "a space";
        case '\t':
            return "a tab";
        case '\r':
            return "a carriage return";
        case '\v':
            return "a vertical tab";
        case '\f':
            return "a form feed";
        default:
            return quoted_excerpt(bytes.substr(0, fastest_loops().token_size(bytes)));
    }
}

/// Returns the number of line ends passed.
std::uint64_t skip_gap(Cursor& cursor) {
    std::uint64_t newlines = 0;
    for (std::string_view bytes = cursor.ahead(); !bytes.empty(); bytes = cursor.ahead()) {
        std::size_t size = 0;
        while (size < bytes.size() && is_ascii_space(bytes[size])) newlines += bytes[size++] == '\n';
        cursor.advance(size);
        if (size < bytes.size()) break;
    }
    return newlines;
}

/// Alternates between the fast path, which stays inside the buffers, and one careful step that may leave them.
class OrderedComparison {
public:
    OrderedComparison(const Comparator& comparator, Cursor& output, Cursor& answer)
        : comparator_(comparator), output_(output), answer_(answer) {}

    CheckResult run() {
        while (!output_.at_end() || !answer_.at_end()) {
            const MatchingRun run = matching_run(comparator_, output_.ahead(), answer_.ahead());
            output_.advance(run.output_size);
            answer_.advance(run.answer_size);
            if (Rejection rejection = compare_gaps()) return std::move(*rejection);
            if (Rejection rejection = compare_tokens()) return std::move(*rejection);
        }
        return std::move(result_if_tokens_match_);
    }

private:
    Difference here() const { return {output_.offset(), answer_.offset()}; }

    Rejection compare_gaps() {
        if (comparator_.kind == Kind::exact || comparator_.kind == Kind::spaced_tokens) {
            if (skip_equal_gaps()) return std::nullopt;
            if (comparator_.kind == Kind::spaced_tokens) return gap_mismatch();
            note_bad_presentation();
        }
        const std::uint64_t found_newlines = skip_gap(output_);
        const std::uint64_t expected_newlines = skip_gap(answer_);
        if (comparator_.kind != Kind::lines || found_newlines == expected_newlines) return std::nullopt;
        if (output_.at_end() || answer_.at_end()) return std::nullopt;
        const std::uint64_t line = std::min(output_.line(), answer_.line());
        if (found_newlines > expected_newlines) return mismatch(line, describe_next(answer_), end_of_line, here());
        return mismatch(line, end_of_line, describe_next(output_), here());
    }

    /// The white space at the cursor, or NUL if there is none.
    char next_space(Cursor& cursor) const {
        if (comparator_.kind == Kind::exact && cursor.ahead(2).starts_with("\r\n")) cursor.advance(1);
        const std::string_view bytes = cursor.ahead();
        return !bytes.empty() && is_ascii_space(bytes.front()) ? bytes.front() : '\0';
    }

    /// Stops at the first difference and returns false, if there is one.
    bool skip_equal_gaps() {
        for (;;) {
            const char found = next_space(output_);
            if (found != next_space(answer_)) return false;
            if (found == '\0') return true;
            output_.advance(1);
            answer_.advance(1);
        }
    }

    CheckResult gap_mismatch() {
        return mismatch(output_.line(), describe_next(answer_), describe_next(output_), here());
    }

    /// From here on, only the tokens can change the decision.
    void note_bad_presentation() {
        result_if_tokens_match_ = gap_mismatch();
        result_if_tokens_match_.decision = CheckResult::Decision::badly_presented;
        comparator_.kind = Kind::tokens;
    }

    void note_tolerated_integer(const Token& found, const Token& expected) {
        if (std::exchange(result_if_tokens_match_.tolerated_an_integer, true)) return;
        result_if_tokens_match_.message = fmt::format("line {}: the integer {} passes for {} only within the tolerance",
                                                      output_.line(), found.description(), expected.description());
    }

    Rejection compare_tokens() {
        const Difference start = here();
        const ByteLoops& loops = fastest_loops();
        const auto common_prefix = comparator_.ignore_case ? loops.common_prefix_ignoring_case : loops.common_prefix;
        Token found(output_, has_tolerance(comparator_));
        Token expected(answer_, has_tolerance(comparator_));
        for (std::size_t same = 1; same > 0;) {
            const std::string_view left = found.piece();
            const std::string_view right = expected.piece();
            if (left.empty() && right.empty()) return std::nullopt;
            same = common_prefix(left.data(), right.data(), std::min(left.size(), right.size()));
            found.take(left.substr(0, same));
            expected.take(right.substr(0, same));
        }
        const std::uint64_t same_bytes = output_.offset() - start.output_offset;
        found.take_rest();
        expected.take_rest();
        const auto found_number = found.number();
        const auto expected_number = expected.number();
        if (found_number && expected_number && within_tolerance(comparator_, *found_number, *expected_number)) {
            if (found.is_other_integer_than(expected)) note_tolerated_integer(found, expected);
            return std::nullopt;
        }
        const bool is_missing = output_.offset() == start.output_offset;
        const std::uint64_t line = is_missing ? answer_.line() : output_.line();
        CheckResult result = mismatch(line, expected.description(), found.description(), start);
        if (same_bytes >= excerpt_size) result.message += fmt::format(" (they differ at byte {})", same_bytes + 1);
        return result;
    }

    Comparator comparator_;
    Cursor& output_;
    Cursor& answer_;
    CheckResult result_if_tokens_match_;
};

}  // namespace

CheckResult compare_ordered(const Comparator& comparator, Cursor& output, Cursor& answer) {
    return OrderedComparison(comparator, output, answer).run();
}

}  // namespace gavel
