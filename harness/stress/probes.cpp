
#include "spec/mutate.hpp"
#include "spec/primes.hpp"
#include "stress/strategy.hpp"

namespace gavel {
namespace {

/// A value of the varied number, and the reference's answer to it.
struct Sample {
    Int value;
    std::string start_of_answer;
    std::size_t answer;
};

/// Chooses the values of one number, each from the answers to those before.
class Probe {
public:
    virtual ~Probe() = default;
    /// Nothing when it is done.
    virtual OptionalInt next(const std::vector<Sample>& samples, SpecRandom& random) = 0;
};

/// Finds two neighbouring values with different answers. Thresholds and rounding go wrong on one side of such a step.
class Bisection final : public Probe {
public:
    explicit Bisection(Interval range) : range_(range) {}

    OptionalInt next(const std::vector<Sample>& samples, SpecRandom& random) override {
        if (!ends_) {
            if (samples.size() < 2) return any_value(random);
            if (samples.back().answer == samples.front().answer)
                return samples.size() == 2 ? range_.high : samples.size() == 3 ? OptionalInt(range_.low) : std::nullopt;
            ends_ = std::minmax(samples.front(), samples.back(),
                                [](const Sample& a, const Sample& b) { return a.value < b.value; });
        } else {
            const Sample& middle = samples.back();
            const bool is_new = middle.answer != ends_->first.answer && middle.answer != ends_->second.answer;
            const bool was_next = middle.value - 1 == ends_->first.value;
            new_answers_ += is_new;
            (middle.answer == ends_->first.answer || (is_new && !was_next && random.one_in(2)) ? ends_->first
                                                                                               : ends_->second) =
                middle;
        }
        const Interval gap{ends_->first.value, ends_->second.value};
        if (extent(gap) <= 1) return std::nullopt;
        // If every value has an answer of its own, the very next one shows that.
        if (new_answers_ == 3 && !std::exchange(tried_next_, true)) return gap.low + 1;
        return gap.low + static_cast<Int>(extent(gap) / 2);
    }

private:
    Int any_value(SpecRandom& random) const {
        const Int nearest_zero = std::clamp<Int>(0, range_.low, range_.high);
        return random.one_in(2)
                   ? random.within(range_)
                   : nearest_zero + static_cast<Int>(random.logarithmic(extent({nearest_zero, range_.high})));
    }

    Interval range_;
    std::optional<std::pair<Sample, Sample>> ends_;
    int new_answers_ = 0;
    bool tried_next_ = false;
};

/// Makes the answer 0 modulo a prime, if it is at most quadratic in the number. A sum that lands exactly on the modulus
/// is one try in a billion otherwise.
class RootSearch final : public Probe {
public:
    RootSearch(Interval range, Int prime)
        : range_(range), prime_(prime), start_(range.low + static_cast<Int>(extent(range) / 2)) {}

    OptionalInt next(const std::vector<Sample>& samples, SpecRandom& random) override {
        if (samples.size() < needed_samples) return start_ + std::ssize(samples);
        if (samples.size() == needed_samples) roots_ = find_roots(samples, random);
        const std::size_t index = samples.size() - needed_samples;
        return index < roots_.size() ? OptionalInt(roots_[index]) : std::nullopt;
    }

private:
    static constexpr std::size_t needed_samples = 4;

    Int reduced(Wide value) const { return static_cast<Int>((value % prime_ + prime_) % prime_); }

    Numbers find_roots(const std::vector<Sample>& samples, SpecRandom& random) const {
        const std::uint64_t position = random.bits();
        std::vector<Wide> y;
        for (const Sample& sample : samples) {
            const Strings tokens = split_words(sample.start_of_answer);
            const auto value = tokens.empty() ? std::nullopt : to_integer(tokens[position % tokens.size()]);
            if (!value) return {};
            y.push_back(*value);
        }
        if (reduced(y[3] - 3 * y[2] + 3 * y[1] - y[0]) != 0) return {};
        // Twice the polynomial through the first three, in the distance from the start.
        const Wide curvature = y[2] - 2 * y[1] + y[0];
        Numbers roots;
        for (const Int root :
             quadratic_roots(reduced(curvature), reduced(2 * (y[1] - y[0]) - curvature), reduced(2 * y[0]), prime_)) {
            const Wide above = Wide{start_} + root;
            const Wide value = above <= range_.high ? above : above - prime_;
            if (value >= range_.low) roots.push_back(static_cast<Int>(value));
        }
        return roots;
    }

    Interval range_;
    Int prime_;
    Int start_;
    Numbers roots_;
};

/// Keeps several probes going, since each must wait for an answer before its next value.
class Probing final : public Strategy {
    struct Running {
        VariedNumber number;
        std::unique_ptr<Probe> probe;
        std::vector<Sample> samples{};
        /// The value that is being tried.
        OptionalInt pending{};
    };

    std::optional<Draw> next(SearchState& state, SpecRandom& random) override {
        constexpr std::size_t most_running = 12;
        constexpr int most_barren_starts = 50;
        for (;;) {
            auto ready = std::ranges::find_if(running_, [](const auto& entry) { return !entry.second.pending; });
            if (ready == running_.end()) {
                if (running_.size() == most_running || ++barren_starts_ > most_barren_starts) return std::nullopt;
                start_probe(state, random);
                continue;
            }
            auto& [tag, running] = *ready;
            running.pending = running.probe->next(running.samples, random);
            auto text = running.pending ? running.number.input_with(*running.pending) : std::nullopt;
            if (text) {
                barren_starts_ = 0;
                last_tag_ = tag;
                return Draw{.text = std::move(*text), .tag = tag};
            }
            running_.erase(ready);
        }
    }

    void start_probe(const SearchState& state, SpecRandom& random) {
        constexpr Int caps[] = {1, 2, 3, 4, 6, 10};
        constexpr Int least_modulus = 1000;
        Numbers primes = state.hints.numbers;
        std::erase_if(primes, [](Int number) { return number < least_modulus || !is_prime(number); });
        const bool seeks_root = !primes.empty() && random.one_in(2);
        Recipe recipe{.seed = random.bits(), .size_cap = random.pick(caps) + seeks_root};
        if (random.one_in(2)) recipe.theme = seeks_root ? Theme::small : Theme::even;
        auto number = VariedNumber::choose(state.spec, state.draw(recipe).text, random.bits());
        if (!number) return;
        const Int cap = state.reference.magnitude_cap();
        const Interval range{std::max(number->range().low, -cap), std::min(number->range().high, cap)};
        if (range.empty() || extent(range) < 8) return;
        std::unique_ptr<Probe> probe = std::make_unique<Bisection>(range);
        if (seeks_root) probe = std::make_unique<RootSearch>(range, random.pick(primes));
        running_.emplace(++tags_, Running{std::move(*number), std::move(probe)});
    }

    void observe(const TryFacts& facts, bool is_own, SearchState&) override {
        if (!is_own) return;
        Running& running = running_.at(facts.draw.tag);
        if (facts.answer)
            running.samples.push_back(
                {*std::exchange(running.pending, std::nullopt), facts.answer->first, facts.answer->second});
        if (!facts.answer) running_.erase(facts.draw.tag);
    }

    void skip_last() override { running_.erase(last_tag_); }

    std::map<std::size_t, Running> running_;
    std::size_t tags_ = 0;
    std::size_t last_tag_ = 0;
    /// A spec may have no number that can vary.
    int barren_starts_ = 0;
};

}  // namespace

StrategyPtr probing_strategy() {
    return std::make_unique<Probing>();
}

}  // namespace gavel
