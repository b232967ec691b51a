#pragma once

#include "base/error.hpp"
#include "base/fd.hpp"
#include "spec/instance.hpp"

namespace gavel {

/// Throws an Error that gives the column, and points at it. `file` and `line` say where the text came from, if known.
Spec parse_spec(std::string_view text, const Location& file = {}, int line = 0);

/// Reads a decoded input, strictly about lines. A failure has the input's line, and no file.
Result<Instance> read_input(const Spec& spec, Reader& text);
Result<Instance> read_input(const Spec& spec, std::string_view text);

/// The first white space that a strict reader would refuse in the bytes of an input that is otherwise legal. The spec
/// may be null; it tells an empty item from a blank line at the end.
std::optional<Diagnostic> loose_white_space(std::string_view bytes, const Spec* spec);

enum class InputSize { small, random, max };

inline Result<InputSize> parse_input_size(std::string_view name) {
    if (name == "small" || name == "max") return name == "max" ? InputSize::max : InputSize::small;
    if (name == "random") return InputSize::random;
    return failure("'" + std::string(name) + "' is not a size", "use small, random or max");
}

/// Always legal. The same seed gives the same bytes on every platform. Throws if the spec has no input that can be
/// made, or only ones past the limits.
std::string generate_input(const Spec& spec, std::uint64_t seed, InputSize size);

/// A generated input, and how large it is.
struct SizedInput {
    std::string text;
    /// The value and the name of its largest size variable. Zero and empty if the spec has none.
    std::int64_t size = 0;
    std::string size_name{};
    /// The spec allows a larger one than was asked for.
    bool was_capped = false;
};

/// For timing: random values, with each size variable as near to `size` as is legal.
SizedInput input_of_size(const Spec& spec, std::uint64_t seed, std::int64_t size);

}  // namespace gavel
