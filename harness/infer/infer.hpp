#pragma once

#include "infer/samples.hpp"

namespace gavel {

constexpr std::size_t max_statement_bytes = 2 << 20;
/// Of all the tests together.
constexpr std::size_t max_sample_bytes = 32 << 20;

/// What a spec is inferred from.
struct InferenceSources {
    /// At least one.
    std::vector<SampleInput> samples;
    /// HTML, LaTeX, Markdown or plain text. Empty if there is none.
    std::string statement{};
    /// The sources of programs that read the input.
    Strings programs{};
    /// If not, the spec only has the format, and is found sooner.
    bool wants_bounds = true;
};

/// A spec that accepts every sample, and what it rests on.
struct InferredSpec {
    std::string text;
    /// Each bound or condition that the statement did not give, and each sentence that was not understood.
    Strings guesses{};
    /// Specs that guess less far past the samples, the narrowest first.
    Strings narrower{};
    /// The comparator that the statement asks for, or empty.
    std::string comparator{};
    /// The sentence that allows several right answers, or empty.
    std::string several_answers{};
    /// Rounds of the input may be independent cases, for all that the statement says.
    bool may_have_cases = true;
};

/// Throws, with the line, if no format fits.
InferredSpec infer_spec(const InferenceSources& sources);

}  // namespace gavel
