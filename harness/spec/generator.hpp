#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "spec/forecast.hpp"
#include "spec/sampler.hpp"
#include "spec/spec.hpp"

namespace gavel {

/// What kind of input to make.
struct InputPlan {
    enum class Sizes { any, at_cap };

    Sampler::Style style = Sampler::Style::even;
    Sizes sizes = Sizes::any;
    /// For each size variable and word length, and for the values of the whole input. Both give way to the spec.
    std::int64_t size_cap = INT64_MAX;
    std::int64_t budget = INT64_MAX;
    /// Writes nothing, and only finds out whether the input would be past the limit.
    bool dry = false;
};

/// Makes one input, item by item. A variable takes only values after which the forecast sees a way to the end, so
/// starting again is rare.
class InputGenerator {
public:
    InputGenerator(const Spec& spec, std::uint64_t seed, const InputPlan& plan);

    SizedInput make();

private:
    /// The most that a round's term should be, to leave the other rounds their share, and the most that it can be.
    struct Allowance {
        const Expression* term;
        __int128_t fair;
        __int128_t most;
    };
    /// A block that is being made, and the item that comes after the current one.
    struct Frame {
        const SpecBlock& block;
        /// The count of values at which it should have ended.
        std::int64_t deadline;
        std::vector<Allowance>& allowances;
        SpecPlace next{};
    };

    bool attempt(const SpecBlock& block, std::int64_t budget, std::vector<Allowance>& allowances, int tries);
    bool make_block(Frame frame);
    bool make_item(const SpecItem& item, Frame& frame);
    bool make_rounds(const SpecItem& item, std::int64_t count, Frame& frame);
    bool make_variable(const SpecItem& item, Interval range, Frame& frame);
    void make_words(const SpecItem& item, Interval lengths, std::int64_t count, Frame& frame);
    void make_edges(const SpecItem& item, Interval weights, std::int64_t vertices, std::int64_t count);

    bool allows(const SpecItem& item, Interval part, const Frame& frame);
    std::optional<std::int64_t> search(const SpecItem& item, Interval range, Frame& frame);
    std::int64_t propose(const SpecItem& item, Interval range);
    std::int64_t propose_size(Interval range);
    std::int64_t spare_values(const Frame& frame);

    std::int64_t compute(const SpecItem& item, const Expression& expression) const;
    void spend(const SpecItem& item, __int128_t values);
    bool stuck(const SpecItem& item);
    [[noreturn]] void give_up() const;

    const Spec& spec_;
    InputPlan plan_;
    Sampler sampler_;
    Forecast forecast_;
    std::vector<std::int64_t> variables_;
    Datum datum_;
    std::string text_;
    std::int64_t values_ = 0;
    /// The work of attempts that came to nothing.
    std::int64_t wasted_ = 0;
    const SpecItem* stuck_at_;
    std::pair<std::int64_t, const SpecItem*> largest_{};
};

}  // namespace gavel
