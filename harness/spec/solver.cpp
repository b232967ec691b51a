#include "spec/solver.hpp"

#include "spec/primes.hpp"

namespace gavel {
namespace {

/// Small items are drawn again until they have taken about this many values.
constexpr Int redrawn_values = 200;
constexpr Int most_redraws = 12;
/// How many positions in a row may fail to help, before the rest of their kind are passed over.
constexpr int patience = 40;
constexpr int most_sweeps = 8;

class ConditionSolver {
public:
    ConditionSolver(const Adjustable& item, Ranges& ranges, SpecRandom& random)
        : item_(item), ranges_(ranges), random_(random), distance_(item.distance()) {}

    bool run() {
        const Int size = std::ssize(values());
        const bool is_free = !std::holds_alternative<PatternDomain>(item_.domain.kind) &&
                             !std::holds_alternative<BracketsDomain>(item_.domain.kind);
        for (Int left = is_free ? std::min(redrawn_values / (size + 1), most_redraws) : most_redraws;
             left > 0 && distance_ > 0; --left) {
            if (!item_.redraw(item_.range)) return false;
            distance_ = item_.distance();
        }
        if (distance_ == 0 || !is_free || size == 0) return distance_ == 0;
        if (edit(size / 4 + 2)) return true;
        const std::optional<Sequence> narrow_solution = narrow();
        if (edit(most_sweeps * size) || !narrow_solution) return distance_ == 0;
        item_.sequence = *narrow_solution;
        return item_.distance() == 0;
    }

private:
    const Numbers& values() const { return item_.sequence.values(); }

    /// Cuts ever less from either end of the range while that helps. It stops short of the goal, which single edits
    /// reach with more variety left, but returns a draw that has reached it.
    std::optional<Sequence> narrow() {
        std::optional<Sequence> solution;
        Sequence best = item_.sequence;
        Interval range = item_.range;
        for (std::uint64_t cut = extent(range) - extent(range) / 2; cut > 0;) {
            Interval parts[] = {{range.low, static_cast<Int>(range.high - cut)},
                                {static_cast<Int>(range.low + cut), range.high}};
            if (random_.one_in(2)) std::swap(parts[0], parts[1]);
            const Wide before = distance_;
            for (const Interval part : parts) {
                const Wide distance = distance_ == before && item_.redraw(part) ? item_.distance() : before;
                if (distance == 0) solution = item_.sequence;
                // A slight gain may be chance.
                if (distance == 0 || distance >= before - before / 16) continue;
                distance_ = distance;
                best = item_.sequence;
                range = part;
            }
            if (solution && distance_ <= extent(range)) break;
            cut = distance_ < before ? std::min(cut, extent(range) - extent(range) / 2) : cut / 2;
        }
        item_.sequence = std::move(best);
        return solution;
    }

    bool edit(Int most_edits) {
        edits_left_ = most_edits;
        for (int sweep = 0; sweep < most_sweeps && edits_left_ > 0; ++sweep) {
            Ranges::Readings readings{&item_.sequence};
            ranges_.record_readings(&readings);
            distance_ = item_.distance();
            ranges_.record_readings(nullptr);
            counted_ = readings.counted;
            const Wide before = distance_;
            edit_each(readings.positions);
            Numbers telling = counted_;
            telling.insert(telling.end(), {item_.sequence.measure(min_measure), item_.sequence.measure(max_measure)});
            for (const Int value : telling) edit_each(positions_of(value));
            edit_each(positions_of(std::nullopt));
            if (distance_ == 0 || distance_ == before) break;
        }
        return distance_ == 0 && item_.distance() == 0;
    }

    /// In random order. With no value, all.
    std::vector<std::size_t> positions_of(OptionalInt value) {
        std::vector<std::size_t> positions;
        for (std::size_t i = 0; distance_ > 0 && i < values().size(); ++i) {
            if (!value || values()[i] == *value) positions.push_back(i);
        }
        random_.shuffle(positions);
        return positions;
    }

    void edit_each(const std::vector<std::size_t>& positions) {
        int failures = 0;
        for (const std::size_t position : positions) {
            if (distance_ == 0 || edits_left_ == 0 || failures == patience) return;
            const bool helped = improve(position);
            failures = helped ? 0 : failures + 1;
            edits_left_ -= helped;
        }
    }

    bool improve(std::size_t position) {
        const Interval range = room_at(position);
        const Wide old = values()[position];
        const std::string* alphabet = item_.domain.traits().alphabet;
        const auto any = [&]() -> Wide { return alphabet ? random_.pick(*alphabet) : random_.within(range); };
        std::vector<Wide> candidates{old + distance_, old - distance_};
        // A random value comes first unless only an end of the range would make headway.
        candidates.insert(distance_ > Wide{extent(range)} * edits_left_ / 8 ? candidates.end() : candidates.begin(),
                          {any(), any()});
        candidates.insert(candidates.end(), counted_.begin(), counted_.end());
        candidates.insert(candidates.end(), {old + 1, old - 1, any(), any()});
        return std::ranges::any_of(candidates, [&](Wide candidate) {
            const Int value = static_cast<Int>(std::clamp<Wide>(candidate, range.low, range.high));
            return try_value(position, item_.domain.only_primes() ? *nearest_prime(value, range) : value);
        });
    }

    /// What keeps the order.
    Interval room_at(std::size_t position) const {
        Interval range = item_.range;
        if (item_.order.sorted && position > 0) range.low = values()[position - 1] + item_.order.distinct;
        if (item_.order.sorted && position + 1 < values().size())
            range.high = values()[position + 1] - item_.order.distinct;
        return range;
    }

    bool is_mark(Int value) const {
        return item_.domain.marks().find(static_cast<char>(value)) != std::string_view::npos;
    }

    bool try_value(std::size_t position, Int value) {
        const Int old = values()[position];
        const std::string* alphabet = item_.domain.traits().alphabet;
        if (value == old ||
            (alphabet && !is_mark(value) && alphabet->find(static_cast<char>(value)) == std::string::npos))
            return false;
        // A value that must be there just once changes places with the old one.
        const bool swaps =
            alphabet ? is_mark(value) || is_mark(old) : item_.order.distinct && item_.sequence.count(value) > 0;
        const std::size_t other = swaps ? std::ranges::find(values(), value) - values().begin() : position;
        if (other == values().size()) return false;
        item_.sequence.set(other, old);
        item_.sequence.set(position, value);
        const Wide distance = item_.distance();
        if (distance < distance_) {
            distance_ = distance;
            return true;
        }
        item_.sequence.set(other, value);
        item_.sequence.set(position, old);
        return false;
    }

    const Adjustable& item_;
    Ranges& ranges_;
    SpecRandom& random_;
    Wide distance_;
    Int edits_left_ = 0;
    Numbers counted_;
};

}  // namespace

bool meet_conditions(const Adjustable& item, Ranges& ranges, SpecRandom& random) {
    return ConditionSolver(item, ranges, random).run();
}

}  // namespace gavel
