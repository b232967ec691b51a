// The bytes are a spec, then optionally a NUL and an input for it.
#include <cstdint>
#include <cstdlib>
#include <set>

#include "spec/enumerate.hpp"
#include "spec/forecast.hpp"
#include "spec/mutate.hpp"
#include "spec/shrink.hpp"
#include "spec/spec.hpp"

namespace gavel {
namespace {

bool is_legal(const Spec& spec, std::string_view text) {
    MemoryReader reader(text);
    return read_input(spec, reader).has_value();
}

void shrink_briefly(const Spec& spec, const std::string& input) {
    int calls_left = 5;
    shrink_input(spec, input, [&](const Strings& candidates) -> std::optional<std::size_t> {
        if (--calls_left < 0) throw ShrinkStop{};
        if (!is_legal(spec, candidates.back())) std::abort();
        return calls_left % 2 == 0 ? std::optional(candidates.size() - 1) : std::nullopt;
    });
}

void exercise(std::string_view bytes) {
    const std::size_t end = bytes.find('\0');
    Spec spec;
    try {
        spec = parse_spec(bytes.substr(0, end));
    } catch (const Error&) {
        return;
    }
    if (end != std::string_view::npos) return shrink_briefly(spec, std::string(bytes.substr(end + 1)));
    try {
        // A larger one would only slow the fuzzing down.
        if (Forecast(spec.slots).least_values(spec.items) > 2000) return;
        const std::uint64_t seed = std::hash<std::string_view>()(bytes);
        const std::string drawn =
            seed % 2 == 0 ? generate_input(spec, seed, InputSize::small) : draw_input(spec, {seed, 6}).text;
        if (!is_legal(spec, drawn)) std::abort();
        if (drawn.size() < 2000) mutate_input(spec, drawn, {}, seed);
    } catch (const Error&) {
        return;
    }
    Enumerator enumerator(spec);
    std::set<std::string> seen;
    for (int left = 8; left > 0; --left) {
        const auto input = enumerator.next();
        if (!input) break;
        if (!seen.insert(*input).second) std::abort();
        if (left == 1) shrink_briefly(spec, *input);
    }
}

}  // namespace
}  // namespace gavel

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    gavel::exercise({reinterpret_cast<const char*>(data), size});
    return 0;
}
