#pragma once

#include "base/error.hpp"
#include "base/text.hpp"

namespace gavel {

/// A built-in way to compare an output with an answer.
struct Comparator {
    /// `spaced_tokens` compares tokens by the rules below, and the white space around them byte for byte.
    /// `json` compares the values that two texts stand for. `anything` is for a program that checks itself.
    enum class Kind { tokens, spaced_tokens, lines, exact, unordered, prompts, json, anything };

    Kind kind = Kind::tokens;
    bool ignore_case = false;
    /// With either tolerance, an answer token that is a finite decimal number is compared as a number.
    std::optional<double> absolute_tolerance{};
    std::optional<double> relative_tolerance{};

    bool operator==(const Comparator&) const = default;
};

/// As a person would write them, for help and messages.
Strings comparator_names();

/// Whether `name` is meant as a comparator ("tokens", "float:…") and not as a checker's path.
bool names_comparator(std::string_view name);

Result<Comparator> parse_comparator(std::string_view name);

/// Where an output first departs from its answer, in bytes from the start of each.
struct Difference {
    std::uint64_t output_offset = 0;
    std::uint64_t answer_offset = 0;
};

/// What a comparator, checker or interactor made of an output.
struct CheckResult {
    /// `failed` means that the check itself broke down.
    enum class Decision { accepted, wrong, badly_presented, failed };

    Decision decision = Decision::accepted;
    std::string message{};
    std::optional<Difference> difference{};
    std::optional<double> score{};
    std::optional<double> score_multiplier{};
    /// It passed although an integer differs from the answer's, as the message says.
    bool tolerated_an_integer = false;
};

/// `finding` is the message of such a result.
Diagnostic tolerated_integer_warning(const std::string& finding, const Location& file);

}  // namespace gavel
