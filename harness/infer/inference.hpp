#pragma once

#include "infer/draft.hpp"

namespace gavel {

/// A draft that accepts every sample, and the rules that narrow it one step at a time.
class Inference {
public:
    /// All must outlive it.
    Inference(const Format& format, std::vector<FieldPlace> places, Observations seen, const Statement& statement,
              const std::vector<const SampleLines*>& samples);

    /// Makes the change, unless some sample would then be illegal.
    bool try_change(const std::function<void(Draft&)>& change);
    bool try_bound(int field, bool is_upper, const Term& bound);
    bool try_condition(int field, const std::string& condition);
    bool try_rule(const FormatNode* repeat, const std::string& rule);
    /// Why the draft does not accept the samples, if it does not.
    std::optional<Diagnostic> fault_of(const Draft& tried) const;

    int fields() const { return format.fields; }
    const ValueDraft& value(int field) const { return draft.values[field]; }
    Term name_of(int field) const { return Term::of(Symbol{value(field).name}); }
    /// Whether an expression at `user` can have the name of `field`.
    bool is_visible(int field, int user) const;
    /// The single integers that are visible there.
    std::vector<int> integers_before(int user) const;
    /// The fields that a symbol in that sentence stands for.
    std::vector<int> fields_of(const Symbol& symbol, std::size_t sentence) const;
    /// The term in the spec's names, as seen from a field. Nothing if a name is unknown or out of sight.
    std::optional<Term> in_spec_names(const Term& term, std::size_t sentence, int user) const;
    /// The least and the most of its numbers, or of its words' lengths. Empty if it has none.
    std::pair<long double, long double> extremes(int field) const;

    void guess(const std::string& text);
    /// Takes a phrase out of a sentence's prose, so that it does not count as not understood.
    void understand(std::size_t sentence, std::size_t start, std::size_t end);
    /// The sentences that describe the input.
    std::vector<std::size_t> input_sentences() const;

    const Format& format;
    std::vector<FieldPlace> places;
    Observations seen;
    const Statement& statement;
    Draft draft;
    Strings guesses;
    /// For each sentence, the prose that no rule has taken.
    Strings unread;

private:
    const std::vector<const SampleLines*>& samples_;
};

// In word_rules.cpp.
/// Decides which fields are numbers, and which are words.
void settle_types(Inference& inference);
void apply_word_phrases(Inference& inference);

// In relation_rules.cpp.
void apply_relations(Inference& inference);

// In prose_rules.cpp.
/// Finds the sentence that gives each field which has no name, by its count or its line.
void locate_unnamed_fields(Inference& inference);
/// Bounds in words, sums, distinct values, orders and the like.
void apply_phrases(Inference& inference);
/// Orders that a sentence such as "You are given a permutation p" states.
void apply_story_phrases(Inference& inference);
/// Lists the sentences that seem to restrict the input, and that no rule has taken.
void note_unread_sentences(Inference& inference);

// In graph_rules.cpp.
void apply_graph_phrases(Inference& inference);
/// For edges of which the statement says nothing.
void guess_graphs(Inference& inference);

// In sample_rules.cpp.
/// How far a guessed bound goes past the samples.
enum class Reach { samples, above, around };
/// Gives every bound that is still missing.
void guess_from_samples(Inference& inference, Reach reach);

}  // namespace gavel
