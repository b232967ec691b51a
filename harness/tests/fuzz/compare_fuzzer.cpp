// The bytes are one that picks the comparator, an output, a NUL and an answer.
#include <cstdint>
#include <cstdlib>

#include "check/compare.hpp"

namespace gavel {
namespace {

Comparator comparator_of(unsigned bits) {
    constexpr unsigned kinds = 5;
    Comparator comparator{.kind = static_cast<Comparator::Kind>(bits / 8 % kinds)};
    if (comparator.kind > Comparator::Kind::spaced_tokens) return comparator;
    comparator.ignore_case = (bits & 1) != 0;
    if ((bits & 2) != 0) comparator.absolute_tolerance = 1e-6;
    if ((bits & 4) != 0) comparator.relative_tolerance = 1e-6;
    return comparator;
}

bool accepts(const Comparator& comparator, std::string_view output, std::string_view answer) {
    MemoryReader output_reader(output);
    MemoryReader answer_reader(answer);
    const CheckResult result = compare(comparator, output_reader, answer_reader);
    const bool accepted = result.decision == CheckResult::Decision::accepted;
    if (!accepted && result.message.empty()) std::abort();
    return accepted;
}

void exercise(const Comparator& comparator, std::string_view bytes) {
    const std::string_view output = bytes.substr(0, bytes.find('\0'));
    const std::string_view answer = bytes.substr(std::min(output.size() + 1, bytes.size()));
    if (!accepts(comparator, answer, answer)) std::abort();
    const bool accepted = accepts(comparator, output, answer);
    const bool is_symmetric = !comparator.absolute_tolerance && !comparator.relative_tolerance;
    if (is_symmetric && accepted != accepts(comparator, answer, output)) std::abort();
}

}  // namespace
}  // namespace gavel

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (size > 0) gavel::exercise(gavel::comparator_of(data[0]), {reinterpret_cast<const char*>(data + 1), size - 1});
    return 0;
}
