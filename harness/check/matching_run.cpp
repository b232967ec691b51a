#include "check/matching_run.hpp"

#include <algorithm>

#include "check/cursor.hpp"
#include "check/numbers.hpp"

namespace gavel {
namespace {

using Kind = Comparator::Kind;

/// Each `skip_` function moves past what it names in both buffers, or returns false and moves in neither.
class RunFinder {
public:
    RunFinder(const Comparator& comparator, std::string_view output, std::string_view answer)
        : comparator_(comparator), output_(output), answer_(answer) {}

    MatchingRun find() {
        const MatchingRun whole{output_.size(), answer_.size()};
        const auto common_prefix = comparator_.ignore_case ? loops_.common_prefix_ignoring_case : loops_.common_prefix;
        for (bool moved = true; moved;) {
            const std::size_t limit = std::min(output_.size(), answer_.size());
            std::size_t same = common_prefix(output_.data(), answer_.data(), limit);
            if (same == limit || !is_ascii_space(output_[same]) || !is_ascii_space(answer_[same])) {
                while (same > 0 && !is_ascii_space(output_[same - 1])) --same;
            }
            // What a CR means depends on the byte after it.
            if (comparator_.kind == Kind::exact && same > 0 && output_[same - 1] == '\r') --same;
            advance(same, same);
            if (same == limit) break;
            moved = is_ascii_space(output_.front()) || is_ascii_space(answer_.front()) ? skip_gaps() : skip_numbers();
        }
        return {whole.output_size - output_.size(), whole.answer_size - answer_.size()};
    }

private:
    struct Gap {
        std::size_t size = 0;
        std::size_t newlines = 0;
    };

    static Gap first_gap(std::string_view text) {
        Gap gap;
        while (gap.size < text.size() && is_ascii_space(text[gap.size])) gap.newlines += text[gap.size++] == '\n';
        return gap;
    }

    static std::size_t line_end_size(std::string_view text) {
        if (text.starts_with('\n')) return 1;
        return text.starts_with("\r\n") ? 2 : 0;
    }

    void advance(std::size_t output_size, std::size_t answer_size) {
        output_.remove_prefix(output_size);
        answer_.remove_prefix(answer_size);
    }

    bool skip_gaps() {
        if (comparator_.kind == Kind::spaced_tokens) return false;
        if (comparator_.kind == Kind::exact) return skip_line_ends();
        const Gap found = first_gap(output_);
        const Gap expected = first_gap(answer_);
        if (comparator_.kind == Kind::lines && found.newlines != expected.newlines) return false;
        advance(found.size, expected.size);
        return true;
    }

    bool skip_line_ends() {
        const std::size_t found = line_end_size(output_);
        const std::size_t expected = line_end_size(answer_);
        if (found == 0 || expected == 0) return false;
        advance(found, expected);
        return true;
    }

    bool skip_numbers() {
        if (!has_tolerance(comparator_)) return false;
        const std::size_t found_size = loops_.token_size(output_);
        const std::size_t expected_size = loops_.token_size(answer_);
        if (found_size == output_.size() || expected_size == answer_.size()) return false;
        // Integers that differ are left to the careful path, which tells of them.
        const auto is_real = [](std::string_view token) {
            return std::ranges::any_of(token, [](char c) { return c == '.' || c == 'e' || c == 'E'; });
        };
        if (!is_real(answer_.substr(0, expected_size)) && !is_real(output_.substr(0, found_size))) return false;
        const auto found = parse_decimal({output_.data(), found_size});
        const auto expected = parse_decimal({answer_.data(), expected_size});
        if (!found || !expected || !within_tolerance(comparator_, *found, *expected)) return false;
        advance(found_size, expected_size);
        return true;
    }

    const Comparator& comparator_;
    const ByteLoops& loops_ = fastest_loops();
    std::string_view output_;
    std::string_view answer_;
};

}  // namespace

MatchingRun matching_run(const Comparator& comparator, std::string_view output, std::string_view answer) {
    return RunFinder(comparator, output, answer).find();
}

}  // namespace gavel
