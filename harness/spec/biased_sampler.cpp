#include "spec/biased_sampler.hpp"

#include <cmath>

#include <bit>
#include "spec/attacks.hpp"
#include "spec/primes.hpp"

namespace gavel {
namespace {

Theme any_theme(SpecRandom& random, const SourceHints& hints) {
    using enum Theme;
    constexpr Theme mix[] = {even,        even,       even,     even,     logarithmic, logarithmic, logarithmic,
                             small,       small,      small,    tiny,     tiny,        tiny,        lowest,
                             highest,     highest,    near_low, near_low, near_high,   both_ends,   special_numbers,
                             from_source, from_source};
    const Theme theme = random.pick(mix);
    return theme == from_source && hints.numbers.empty() && hints.words.empty() ? even : theme;
}

Spread spread_of(Theme theme) {
    switch (theme) {
        case Theme::logarithmic:
            return Spread::logarithmic;
        case Theme::small:
            return Spread::small;
        case Theme::tiny:
            return Spread::tiny;
        case Theme::lowest:
            return Spread::at_low;
        case Theme::highest:
            return Spread::at_high;
        case Theme::near_low:
            return Spread::near_low;
        case Theme::near_high:
            return Spread::near_high;
        case Theme::both_ends:
            return Spread::near_ends;
        default:
            return Spread::even;
    }
}

/// The nearest value of the domain, which the range must hold.
Int into_domain(Int value, const Domain& domain, Interval range) {
    value = std::clamp(value, range.low, range.high);
    return domain.only_primes() ? *nearest_prime(value, range) : value;
}

Numbers constants_from(const SourceHints& hints, Int least) {
    Numbers numbers = hints.numbers;
    std::erase_if(numbers, [&](Int number) { return number < least; });
    return numbers;
}

/// Puts values in the order of the ranks.
void order_by(Numbers& values, const Numbers& ranks) {
    Numbers sorted = values;
    std::ranges::sort(sorted);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = sorted[ranks[i]];
}

}  // namespace

BiasedSampler::BiasedSampler(const Recipe& recipe, const SourceHints& hints)
    : Sampler(recipe.seed, Spread::even, recipe.size_cap, true), recipe_(recipe), hints_(hints) {}

BiasedSampler::Habit BiasedSampler::make_habit(std::uint64_t seed, std::optional<Theme> theme, bool is_pure) const {
    SpecRandom random(seed);
    Habit habit{.theme = theme ? *theme : any_theme(random, hints_), .seed = random.bits()};
    constexpr SizeChoice sizes[] = {SizeChoice::largest, SizeChoice::largest,     SizeChoice::largest,
                                    SizeChoice::largest, SizeChoice::any,         SizeChoice::any,
                                    SizeChoice::any,     SizeChoice::logarithmic, SizeChoice::least,
                                    SizeChoice::least,   SizeChoice::square_root, SizeChoice::special};
    habit.size = random.pick(sizes);
    habit.shape = static_cast<TreeShape>(random.one_in(2) ? random.up_to(static_cast<int>(TreeShape::grid))
                                                          : static_cast<int>(random_shape(random)));
    habit.keeps_order = random.one_in(3);
    habit.nearness = is_pure ? 0 : random.logarithmic(random.one_in(4) ? 1'000'000 : 16) + 1;
    if (is_pure && habit.theme >= Theme::lowest && habit.theme <= Theme::descending) {
        habit.shape =
            habit.theme == Theme::both_ends || habit.theme == Theme::ascending ? TreeShape::star : TreeShape::path;
        habit.keeps_order = habit.theme != Theme::lowest;
    }
    if (habit.theme == Theme::crowded) {
        habit.shape = TreeShape::star;
        habit.keeps_order = true;
    }
    if (habit.theme == Theme::ascending || (is_pure && habit.theme == Theme::lowest))
        habit.arrangement = Arrangement::ascending;
    if (habit.theme == Theme::descending || (is_pure && habit.theme == Theme::highest))
        habit.arrangement = Arrangement::descending;
    if (is_pure || habit.theme > Theme::large_primes) return habit;
    if (random.one_in(3))
        habit.variety = static_cast<Variety>(random.within({1, static_cast<int>(Variety::progression)}));
    if (random.one_in(3)) habit.arrangement = random.one_in(2) ? Arrangement::ascending : Arrangement::descending;
    if (random.one_in(6))
        habit.arrangement = static_cast<Arrangement>(random.up_to(static_cast<int>(Arrangement::mirrored)));
    habit.has_outlier = random.one_in(6);
    habit.has_two_phases = random.one_in(8);
    return habit;
}

void BiasedSampler::begin_item(const ItemLabel& item, const RoundPlace& place) {
    // Each item has its own stream, so that changing one leaves the others as they are.
    if (state_) state_->random = random_;
    state_ = &states_[item.offset];
    place_ = place;
    const std::uint64_t case_number = recipe_.sizes == Recipe::Sizes::packed ? place.case_number : 0;
    if (state_->case_number != case_number) {
        const auto own = recipe_.item_seeds.find(item.offset);
        const bool is_varied = own != recipe_.item_seeds.end();
        SpecRandom shared(mix_seeds(recipe_.seed, case_number));
        SpecRandom random(mix_seeds(is_varied ? own->second : shared.bits(), item.offset));
        const Theme usual = recipe_.theme ? *recipe_.theme : any_theme(shared, hints_);
        const bool is_pure = recipe_.is_pure && !is_varied;
        const bool is_usual = is_pure || (!is_varied && !random.one_in(3));
        state_->habit = make_habit(random.bits(), is_usual ? std::optional(usual) : std::nullopt, is_pure);
        if (recipe_.sizes != Recipe::Sizes::mixed && recipe_.sizes != Recipe::Sizes::packed && !is_varied)
            state_->habit.size = SizeChoice::largest;
        state_->case_number = case_number;
        state_->random = random;
    }
    random_ = state_->random;
    nearness_ = habit().nearness;
}

Int BiasedSampler::size(Interval range, bool counts_cases) {
    if (counts_cases && at_cap_ && recipe_.sizes == Recipe::Sizes::packed)
        return std::clamp(recipe_.packed_cases, range.low, range.high);
    range = capped(range, size_cap_);
    const Interval least = around(range.low, 2, range);
    if (counts_cases && at_cap_ && recipe_.sizes == Recipe::Sizes::few_cases)
        return std::clamp(random_.within({2, 3}), range.low, range.high);
    switch (at_cap_ && !is_wide_ ? habit().size : random_.one_in(2) ? SizeChoice::any : SizeChoice::logarithmic) {
        case SizeChoice::largest:
            return range.high;
        case SizeChoice::any:
            return random_.within(range);
        case SizeChoice::least:
            return random_.within(least);
        case SizeChoice::square_root:
            return std::clamp<Int>(std::lround(2 * std::sqrt(std::max<Int>(range.high, 0))), range.low, range.high);
        case SizeChoice::special:
            return std::clamp(random_.one_in(2) ? from_source(range) : special_number(random_, range), range.low,
                              range.high);
        case SizeChoice::logarithmic:
            break;
    }
    return static_cast<Int>(range.low + random_.logarithmic(extent(range)));
}

Int BiasedSampler::word_length(Interval range) {
    const bool is_attack = habit().theme == Theme::thue_morse || habit().theme == Theme::polynomial_hash;
    if (!is_attack || is_wide_) return size(range, false);
    range = capped(range, size_cap_);
    if (habit().theme == Theme::thue_morse) return std::max<Int>(range.low, std::bit_floor<std::uint64_t>(range.high));
    // Half of the time the colliding words stand alone.
    const auto known = std::ranges::find_if(collisions_, [](const auto& entry) { return entry.second.has_value(); });
    return known != collisions_.end() && recipe_.seed % 2 == 0
               ? std::clamp(std::ssize(known->second->first), range.low, range.high)
               : range.high;
}

bool BiasedSampler::has_greedy_rounds() {
    if (recipe_.sizes == Recipe::Sizes::mixed) return habit().keeps_order;
    return recipe_.sizes == Recipe::Sizes::largest;
}

Interval BiasedSampler::within_magnitude(Interval range) const {
    if (recipe_.magnitude_cap == INT64_MAX || is_wide_ || range.empty()) return range;
    return around(std::clamp<Int>(0, range.low, range.high), recipe_.magnitude_cap, range);
}

Int BiasedSampler::from_source(Interval range) {
    for (int left = hints_.numbers.empty() ? 0 : 8; left > 0; --left) {
        Wide number = random_.pick(hints_.numbers);
        if (random_.one_in(5)) number = random_.one_in(3) ? number / 2 : number * random_.within({2, 4});
        if (random_.one_in(2)) number += random_.within({-2, 2});
        if (range.low < 0 && random_.one_in(4)) number = -number;
        if (number >= range.low && number <= range.high) return static_cast<Int>(number);
    }
    return integer(range, Spread::logarithmic);
}

Int BiasedSampler::draw(const Habit& habit, const Domain& domain, Interval range) {
    if (is_wide_) return value(domain, range, Spread::even);
    if (!domain.only_primes()) range = within_magnitude(range);
    if (!domain.traits().is_number) return value(domain, range, spread_of(habit.theme));
    if (habit.theme == Theme::from_source && !random_.one_in(3)) return into_domain(from_source(range), domain, range);
    if (habit.theme == Theme::from_source) return value(domain, range, Spread::small);
    if (habit.theme == Theme::crowded && domain.high.kind != Expression::Kind::constant)
        return value(domain, range, Spread::tiny);
    if (habit.theme == Theme::special_numbers) return into_domain(special_number(random_, range), domain, range);
    if (habit.theme == Theme::large_primes) return into_domain(hard_to_factor(random_, range), domain, range);
    return value(domain, range, spread_of(habit.theme));
}

Int BiasedSampler::scalar(const Domain& domain, Interval range) {
    if (place_.count == 1 || is_wide_ || (place_.is_case && recipe_.sizes == Recipe::Sizes::packed))
        return draw(habit(), domain, range);
    // The rounds make a column, which is drawn as an array is, for as long as its bounds stay the same.
    if (state_->column_serial != place_.serial) {
        fill(state_->column, domain, {}, range, place_.count);
        state_->column_range = range;
        state_->column_serial = place_.serial;
    }
    return range == state_->column_range ? state_->column[place_.index] : draw(habit(), domain, range);
}

Numbers BiasedSampler::attack(const Habit& habit, Interval range, Int count) {
    SpecRandom shared(recipe_.seed);
    if (habit.theme == Theme::hash_table)
        return colliding_keys(recipe_.variant.value_or(habit.seed), range, count, constants_from(hints_, 16));
    if (habit.theme != Theme::power_sums && habit.theme != Theme::thue_morse) return {};
    is_second_ = !is_second_;
    const Int lowest = std::clamp(shared.within({0, 9}), range.low, range.high);
    const Int room = clamp_to_int(Wide{range.high} - lowest);
    Numbers values = equal_power_sums(count, room, is_second_);
    for (Int i = 0; i < count; ++i)
        values[i] =
            clamp_to_int(Wide{lowest} + (habit.theme == Theme::power_sums ? values[i] : thue_morse(i) != is_second_));
    return values;
}

Numbers BiasedSampler::sequence(const Habit& habit, const Domain& domain, Interval range, std::size_t count) {
    Numbers values = domain.only_primes() || count == 0 ? Numbers() : attack(habit, range, static_cast<Int>(count));
    if (!values.empty()) {
        for (Int& value : values) value = std::clamp(value, range.low, range.high);
        return values;
    }
    // These numbers are slow to find, so a long sequence uses a few again.
    const bool is_costly = habit.theme == Theme::large_primes || habit.theme == Theme::special_numbers;
    const std::size_t fresh = habit.variety == Variety::constant ? 1
                              : habit.variety != Variety::any    ? 2 + SpecRandom(habit.seed).up_to(2)
                              : is_costly                        ? 1000
                                                                 : count;
    values.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
        values[i] = i < fresh ? draw(habit, domain, range)
                              : values[habit.variety == Variety::periodic ? i - fresh : random_.up_to(fresh - 1)];
    }
    if (habit.variety == Variety::progression && count > 1 && !domain.only_primes()) {
        const Interval ends = within_magnitude(range);
        const std::uint64_t widest = std::max<std::uint64_t>(extent(ends) / (count - 1), 1);
        const std::uint64_t step = habit.seed % 2 == 0 ? 1 : 1 + random_.logarithmic(widest - 1);
        const Wide start = std::max<Wide>(std::min<Wide>(values[0], ends.high - Wide{step} * (count - 1)), ends.low);
        for (std::size_t i = 0; i < count; ++i)
            values[i] = static_cast<Int>(ends.low + (start - ends.low + Wide{step} * i) % (Wide{extent(ends)} + 1));
    }
    if (habit.theme == Theme::crowded && domain.high.kind == Expression::Kind::constant)
        std::ranges::sort(values, std::greater());
    arrange(values, habit);
    return values;
}

void BiasedSampler::arrange(Numbers& values, const Habit& habit) {
    const Int count = std::ssize(values);
    if (habit.theme == Theme::quicksort)
        return order_by(values, quicksort_killer(count, recipe_.variant.value_or(habit.seed) % 2 == 0));
    if (habit.arrangement == Arrangement::as_drawn) return;
    if (habit.arrangement == Arrangement::runs) {
        for (auto start = values.begin(), end = start; start != values.end(); start = end) {
            end = start + random_.within({1, values.end() - start});
            std::sort(start, end);
            if (random_.one_in(2)) std::reverse(start, end);
        }
        return;
    }
    Numbers ranks(count);
    for (Int i = 0; i < count; ++i) {
        const Int outward = i < (count + 1) / 2 ? 2 * i : 2 * (count - i) - 1;
        switch (habit.arrangement) {
            case Arrangement::ascending:
                ranks[i] = i;
                break;
            case Arrangement::descending:
                ranks[i] = count - 1 - i;
                break;
            case Arrangement::valley:
                ranks[i] = count - 1 - outward;
                break;
            case Arrangement::zigzag:
                ranks[i] = i % 2 == 0 ? i / 2 : count - 1 - i / 2;
                break;
            default:
                ranks[i] = outward;
        }
    }
    order_by(values, ranks);
}

bool BiasedSampler::fill(Numbers& values, const Domain& domain, ArrayOrder order, Interval range, std::size_t count) {
    if (is_wide_ || count == 0) return Sampler::fill(values, domain, order, range, count);
    const Habit second = make_habit(habit().seed, {}, false);
    if (order.distinct) {
        const Interval narrow = within_magnitude(range);
        if (extent(narrow) >= count && !domain.only_primes()) range = narrow;
        const Spread spread = spread_of(habit().theme);
        values = spread == Spread::even && habit().theme >= Theme::from_source ? sequence(habit(), domain, range, count)
                                                                               : Numbers();
        if (!fill_distinct(values, domain, range, count, spread)) return false;
        arrange(values, habit());
        if (habit().has_outlier) std::swap(values.back(), values[random_.up_to(count - 1)]);
    } else {
        const std::size_t later = habit().has_two_phases ? count / 2 : 0;
        values = sequence(habit(), domain, range, count - later);
        append(values, sequence(second, domain, range, later));
        if (habit().arrangement == Arrangement::mirrored) {
            random_.shuffle(values);
            std::copy_n(values.begin(), count / 2, values.rbegin());
        }
        const std::size_t places[] = {0, count - 1, random_.up_to(count - 1)};
        if (habit().has_outlier) values[random_.pick(places)] = draw(second, domain, range);
    }
    if (order.sorted) std::ranges::sort(values);
    return true;
}

/// Joins whole words, and their starts and ends, since matching tends to fail after a false start.
std::string BiasedSampler::word_from_source(const std::string& alphabet, std::size_t count) {
    Strings words = hints_.words;
    std::erase_if(words,
                  [&](const std::string& word) { return word.find_first_not_of(alphabet) != std::string::npos; });
    if (words.empty()) return "";
    std::string text;
    while (text.size() < count) {
        const std::string word = random_.pick(words);
        const std::size_t cut = random_.up_to(word.size());
        const std::string pieces[] = {word, word, word.substr(0, cut), word.substr(cut),
                                      std::string(1, random_.pick(alphabet))};
        text += random_.pick(pieces);
    }
    return text;
}

std::string BiasedSampler::colliding_word(const std::string& alphabet) {
    const auto [known, is_new] = collisions_.try_emplace(alphabet);
    if (is_new) {
        SpecRandom shared(recipe_.seed);
        Numbers moduli = constants_from(hints_, 10'000);
        if (std::ranges::any_of(moduli, is_prime))
            std::erase_if(moduli, [](Int modulus) { return !is_prime(modulus); });
        if (moduli.empty() || shared.one_in(6)) moduli = {Int{1} << 32};
        Numbers bases = constants_from(hints_, 3);
        std::erase_if(bases, [&](Int base) { return std::ranges::count(moduli, base) > 0 && base > 1'000'000; });
        if (bases.empty()) bases = {31};
        std::vector<PolynomialHash> hashes(shared.one_in(3) ? 2 : 1);
        for (PolynomialHash& hash : hashes)
            hash = {static_cast<std::uint64_t>(shared.pick(bases)), static_cast<std::uint64_t>(shared.pick(moduli))};
        known->second = colliding_words(shared, alphabet, hashes);
        // Half of all programs give the highest power to the last letter.
        if (known->second && shared.one_in(2)) {
            std::ranges::reverse(known->second->first);
            std::ranges::reverse(known->second->second);
        }
    }
    if (!known->second) return "";
    const auto& [first, second] = *known->second;
    return recipe_.seed % 4 == 1 ? first + second : is_second_ ? second : first;
}

/// Shorter than `count` if the theme has nothing more to say.
std::string BiasedSampler::themed_word(const std::string& alphabet, std::size_t count) {
    if (habit().theme == Theme::from_source) return word_from_source(alphabet, count);
    if (alphabet.size() < 2) return "";
    if (habit().theme == Theme::special_numbers) {
        std::string before(1, alphabet[0]), fibonacci = alphabet.substr(0, 2);
        while (fibonacci.size() < count) fibonacci += std::exchange(before, fibonacci);
        return fibonacci;
    }
    if (habit().theme != Theme::thue_morse && habit().theme != Theme::polynomial_hash) return "";
    is_second_ = !is_second_;
    if (habit().theme == Theme::polynomial_hash) return colliding_word(alphabet);
    std::string text(std::bit_floor(count), ' ');
    for (std::size_t i = 0; i < text.size(); ++i) text[i] = alphabet[thue_morse(i) != is_second_];
    return text;
}

/// A checkerboard, a corridor that snakes, or scattered cells of the other characters.
std::string BiasedSampler::patterned_grid(const std::string& alphabet, std::size_t count, std::size_t width) {
    SpecRandom own(habit().seed);
    const char open = alphabet[own.one_in(3) ? own.up_to(alphabet.size() - 1) : 0];
    std::string others = alphabet;
    std::erase(others, open);
    const std::uint64_t kind = own.up_to(4);
    const std::uint64_t rarity = 3 + own.logarithmic(30);
    std::string cells(count, open);
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t row = i / width, column = i % width;
        const bool is_wall = row % 2 == 1 && column != (row % 4 == 1 ? width - 1 : 0);
        if (kind == 0 ? (row + column) % 2 == 1 : kind == 1 ? is_wall : random_.one_in(rarity))
            cells[i] = random_.pick(others);
    }
    return cells;
}

std::string BiasedSampler::letters(const std::string& alphabet, std::size_t count, std::size_t width) {
    if (is_wide_ || count == 0) return Sampler::letters(alphabet, count, width);
    const bool is_attack = habit().theme >= Theme::thue_morse;
    std::string text;
    // Each row is one of an attack's words.
    while (is_attack && width < count && text.size() < count) text += letters(alphabet, width, width);
    if (text.empty()) text = themed_word(alphabet, count);
    if (!text.empty()) {
        text.resize(count, alphabet.front());
        return text;
    }
    if (alphabet.size() > 1 && habit().theme == Theme::logarithmic) return patterned_grid(alphabet, count, width);
    Numbers indices;
    const Domain domain{ChoiceDomain{}};
    // Two letters give the most matches.
    fill(indices, domain, {},
         {0, habit().theme == Theme::small ? std::min<Int>(alphabet.size() - 1, 1) : std::ssize(alphabet) - 1}, count);
    for (const Int index : indices) text += alphabet[index];
    return text;
}

std::vector<VertexPair> BiasedSampler::edges(GraphRules rules, Int vertices, Int count) {
    const bool has_shape = rules.connected || habit().keeps_order;
    std::vector<VertexPair> edges =
        random_edges(random_, rules, vertices, count, has_shape ? std::optional(habit().shape) : std::nullopt);
    if (!habit().keeps_order) {
        shuffle_graph(random_, edges, rules, vertices);
        return edges;
    }
    // Which end comes first, and which edge, decides whether a union of sets grows one long chain.
    SpecRandom own(habit().seed);
    if (own.one_in(2)) std::ranges::reverse(edges);
    if (own.one_in(2) && !rules.directed) {
        for (VertexPair& edge : edges) std::swap(edge.first, edge.second);
    }
    return edges;
}

}  // namespace gavel
