// How InputGenerator chooses a variable that later items depend on.

#include "spec/generator.hpp"
#include "spec/limits.hpp"
#include "spec/primes.hpp"

namespace gavel {
namespace {

constexpr int search_steps = 4000;
constexpr std::int64_t most_idle_work = 30'000'000;
constexpr std::int64_t most_work_per_value = 5000;

}  // namespace

std::int64_t InputGenerator::propose_size(Interval range) {
    range.high = std::clamp(plan_.size_cap, range.low, range.high);
    SpecRandom& random = sampler_.random();
    if (plan_.sizes == InputPlan::Sizes::at_cap) return range.high;
    if (sampler_.is_hunting()) {
        if (random.one_in(3)) return range.high;
        if (random.one_in(3)) return static_cast<std::int64_t>(range.low + random.logarithmic(extent(range)));
    } else if (extent(range) >= 16 && random.one_in(8)) {
        return random.one_in(2) ? range.low : range.high;
    }
    return random.within(range);
}

std::int64_t InputGenerator::propose(const SpecItem& item, Interval range) {
    if (!item.is_size) return sampler_.scalar(item.domain, range);
    const std::int64_t size = propose_size(range);
    if (item.domain.kind != Domain::Kind::prime) return size;
    const auto below = last_prime({range.low, size});
    return below ? *below : *first_prime(range);
}

bool InputGenerator::allows(const SpecItem& item, Interval part, const Frame& frame) {
    if (forecast_.work() > most_idle_work + most_work_per_value * values_) give_up();
    if (item.domain.kind == Domain::Kind::prime && !first_prime(part)) return false;
    forecast_.assume(*item.slot, part);
    const auto later = forecast_.least_values(frame.block, frame.next);
    if (!later || (item.is_size && values_ + *later > frame.deadline)) return false;
    return std::all_of(frame.allowances.begin(), frame.allowances.end(), [&](const Allowance& allowance) {
        return forecast_.span(*allowance.term).low <= allowance.fair;
    });
}

std::optional<std::int64_t> InputGenerator::search(const SpecItem& item, Interval range, Frame& frame) {
    const auto allowed = [&](Interval part) { return allows(item, part, frame); };
    auto part = allowed_part(range, search_steps, allowed);
    if (!part) {
        for (Allowance& allowance : frame.allowances) allowance.fair = allowance.most;
        part = allowed_part(range, search_steps, allowed);
    }
    while (!part && item.is_size && frame.deadline < max_input_values) {
        frame.deadline = std::min(std::max(frame.deadline, values_) * 2 + 8, max_input_values);
        part = allowed_part(range, search_steps, allowed);
    }
    if (!part || (item.domain.kind == Domain::Kind::prime && !first_prime(*part))) return std::nullopt;
    const std::int64_t proposal = propose(item, *part);
    if (allowed({proposal, proposal})) return proposal;
    int steps = search_steps;
    const auto found = first_allowed({proposal, part->high}, false, steps, allowed);
    return found && allowed({*found, *found}) ? found : std::nullopt;
}

bool InputGenerator::make_variable(const SpecItem& item, Interval range, Frame& frame) {
    std::optional<std::int64_t> value = propose(item, range);
    if (!allows(item, {*value, *value}, frame)) value = search(item, range, frame);
    if (!value) return false;
    variables_[*item.slot] = *value;
    forecast_.assume(*item.slot, {*value, *value});
    datum_.numbers.assign(1, *value);
    if (item.is_size && (!largest_.second || *value > largest_.first)) largest_ = {*value, &item};
    return true;
}

}  // namespace gavel
