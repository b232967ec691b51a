#include "check/compare.hpp"

#include "check/ordered.hpp"
#include "check/unordered.hpp"

namespace gavel {

CheckResult compare(const Comparator& comparator, Reader& output, Reader& answer) {
    Cursor output_cursor(output);
    Cursor answer_cursor(answer);
    if (comparator.kind == Comparator::Kind::unordered)
        return compare_unordered(comparator, output_cursor, answer_cursor);
    return compare_ordered(comparator, output_cursor, answer_cursor);
}

}  // namespace gavel
