#include "infer/infer.hpp"

#include <fmt/core.h>
#include <cmath>

#include "infer/inference.hpp"
#include "infer/phrase.hpp"

namespace gavel {
namespace {

using Samples = std::vector<const SampleLines*>;

/// The format is sought in the smallest samples, and only checked on the others.
constexpr std::size_t most_searched_samples = 8;
constexpr std::size_t most_searched_lines = 400;

/// Nothing if a sample does not fit.
std::optional<Observations> observe(const Format& format, const Samples& samples) {
    Observations seen{std::vector<std::vector<std::string_view>>(format.fields)};
    for (const SampleLines* sample : samples) {
        SampleCursor cursor{sample};
        Int work = 0;
        if (!match_nodes(format.nodes, cursor, work, &seen) || !cursor.at_end()) return std::nullopt;
    }
    return seen;
}

/// The formats in the order in which they fit the samples and the statement.
std::vector<Format> ranked_formats(const Samples& samples, const Statement& statement) {
    Samples searched;
    std::size_t lines = 0;
    for (const SampleLines* sample : samples) {
        lines += sample->lines.size();
        if (searched.empty() || (searched.size() < most_searched_samples && lines <= most_searched_lines))
            searched.push_back(sample);
    }
    std::vector<Format> formats = find_formats(searched);
    // Code is weaker evidence than a statement, since it is read less surely.
    const double weight = statement.sentences.empty() ? 0.4 : 1;
    for (Format& format : formats) {
        std::vector<FieldPlace> places = field_places(format);
        format.cost += weight * name_fields(format, *observe(format, searched), statement, places);
    }
    std::ranges::stable_sort(formats, {}, &Format::cost);
    return formats;
}

/// A long test is slow to search. If it is one repeat to its end, as a number of cases is, its start shows the format.
std::vector<Format> candidate_formats(const Samples& samples, const Statement& statement) {
    if (samples.front()->lines.size() > most_searched_lines) {
        SampleLines start{samples.front()->input,
                          {samples.front()->lines.begin(), samples.front()->lines.begin() + most_searched_lines / 4},
                          0,
                          true};
        std::vector<Format> formats = ranked_formats({&start}, statement);
        if (formats.front().nodes.back().count.a >= 0 && observe(formats.front(), samples)) return formats;
    }
    return ranked_formats(samples, statement);
}

/// The program whose reading code shows the most, with a word only where all that have as many names agree.
std::vector<Mention> mentions_in_programs(const Strings& programs) {
    std::vector<std::vector<Mention>> found;
    for (const std::string& program : programs) found.push_back(mentions_in_code(program));
    if (found.empty()) return {};
    std::vector<Mention> best = std::ranges::max(found, {}, &std::vector<Mention>::size);
    for (const std::vector<Mention>& other : found) {
        for (std::size_t i = 0; i < best.size() && other.size() == best.size(); ++i)
            best[i].is_word &= other[i].is_word;
    }
    return best;
}

void read_output_rules(const Statement& statement, InferredSpec& inferred) {
    for (std::size_t i = 0; i < statement.sentences.size(); ++i) {
        const Prose& prose = statement.prose[i];
        if (statement.sentences[i].section != Section::output) continue;
        if (find_phrase("any (letter )?case|either case|case insensitive", prose.text)) {
            inferred.comparator = "nocase";
        } else if (!contains(prose.text, "not print") &&
                   find_phrase("(print|output) (the [a-z]+ of )?any |any "
                               "(#[0-9]+ )?of them|in any order|any [a-z ]*will be accepted",
                               prose.text) &&
                   !contains(prose.text, "error")) {
            inferred.several_answers = statement.sentences[i].text;
        }
        if (!contains_any(prose.text, {"error", "precision", "accuracy", "within", "differ", "tolerance"})) continue;
        const auto is_tolerance = [](const Term& term) {
            return term.is_number() && term.number > 0 && term.number < 1;
        };
        const auto tolerance = std::ranges::find_if(prose.terms, is_tolerance);
        if (tolerance != prose.terms.end())
            inferred.comparator = fmt::format("float:{:g}", static_cast<double>(tolerance->number));
    }
}

bool may_have_cases(const Statement& statement) {
    const auto speaks_of_cases = [](const Prose& prose) {
        return contains_any(prose.text,
                            {"test", " case", "scenario", "data set", "dataset", "instance", "independent"});
    };
    // Only English is understood.
    const auto is_english = [](const Prose& prose) { return contains(prose.text, " the "); };
    return std::ranges::none_of(statement.prose, is_english) || std::ranges::any_of(statement.prose, speaks_of_cases);
}

InferredSpec refine(Inference& inference) {
    locate_unnamed_fields(inference);
    apply_relations(inference);
    apply_phrases(inference);
    apply_story_phrases(inference);
    apply_word_phrases(inference);
    apply_graph_phrases(inference);
    InferredSpec inferred;
    for (const Reach reach : {Reach::samples, Reach::above}) {
        Inference narrower = inference;
        guess_from_samples(narrower, reach);
        const std::string text = render_draft(narrower.format, narrower.draft);
        if (!contains(inferred.narrower, text) && !narrower.fault_of(narrower.draft)) inferred.narrower.push_back(text);
    }
    guess_from_samples(inference, Reach::around);
    note_unread_sentences(inference);
    inferred.text = render_draft(inference.format, inference.draft);
    std::erase(inferred.narrower, inferred.text);
    inferred.guesses = inference.guesses;
    read_output_rules(inference.statement, inferred);
    return inferred;
}

/// The statement and the format must agree on what there is, for gavel to vouch for it.
void note_mismatches(Inference& inference) {
    if (inference.statement.sentences.empty())
        return inference.guess("there is no statement, so the format is that of the samples");
    for (const Mention& mention : inference.statement.mentions) {
        const auto is_placed = [&](const FieldPlace& place) {
            return place.mention && place.mention->symbol == mention.symbol;
        };
        if (mention.is_declared && !mention.is_placeholder() && std::ranges::none_of(inference.places, is_placed))
            inference.guess(mention.symbol.text() + " has no place in the format of the samples");
    }
    for (const FieldPlace& place : inference.places) {
        const auto has_forms = [&](const QueryForm& form) { return form.literal == place.form->literal; };
        if (!place.form->literal.empty() && std::ranges::none_of(inference.statement.forms, has_forms))
            inference.guess("the forms of a line are those of the samples");
    }
}

}  // namespace

InferredSpec infer_spec(const InferenceSources& sources) {
    std::vector<SampleLines> split;
    split.reserve(sources.samples.size());
    for (const SampleInput& sample : sources.samples) split.push_back(split_sample(sample));
    Samples samples;
    for (const SampleLines& sample : split) samples.push_back(&sample);
    std::ranges::stable_sort(samples, {}, [](const SampleLines* sample) { return sample->input->text.size(); });
    if (samples.back()->lines.empty())
        throw ProblemError("no format fits: every test's input is empty", "give --spec", samples.back()->input->origin,
                           1);

    Statement statement = read_statement(sources.statement);
    if (statement.mentions.empty()) statement.mentions = mentions_in_programs(sources.programs);
    std::optional<Diagnostic> first_fault;
    for (Format& format : candidate_formats(samples, statement)) {
        add_missing_forms(format, statement);
        auto seen = observe(format, samples);
        if (!seen) continue;
        std::vector<FieldPlace> places = field_places(format);
        name_fields(format, *seen, statement, places);
        Inference inference(format, std::move(places), std::move(*seen), statement, samples);
        note_mismatches(inference);
        settle_types(inference);
        auto fault = inference.fault_of(inference.draft);
        if (!fault && !sources.wants_bounds)
            return {.text = render_draft(format, inference.draft), .may_have_cases = may_have_cases(statement)};
        InferredSpec inferred = fault ? InferredSpec() : refine(inference);
        if (!fault) fault = inference.fault_of(inference.draft);
        if (!fault) return inferred;
        if (!first_fault) first_fault = fault;
    }
    const Diagnostic fault =
        first_fault.value_or(Diagnostic{"the tests have no format in common", "", samples.back()->input->origin, 1});
    throw ProblemError("no format fits: " + fault.message, "check the test, or write the spec and give it with --spec",
                       fault.file, fault.line);
}

}  // namespace gavel
