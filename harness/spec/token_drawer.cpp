#include "spec/token_drawer.hpp"

#include "spec/primes.hpp"
#include "spec/words.hpp"

namespace gavel {

bool TokenDrawer::draw_numbers(Datum& datum, Interval range, Int count) const {
    return sampler_.fill(datum.numbers, domain_, order_, range, count);
}

std::string TokenDrawer::word(const std::string& alphabet, Int length) const {
    if (std::holds_alternative<BracketsDomain>(domain_.kind)) return brackets_of_tree(sampler_.parents(length / 2 + 1));
    const auto* text = std::get_if<PatternDomain>(&domain_.kind);
    if (!text) return sampler_.letters(alphabet, length, length);
    SpecRandom& random = sampler_.random();
    const bool is_longest = length >= text->pattern.lengths.high;
    // One character throughout, or the first or last of each class, is as telling as random ones.
    const std::uint64_t style = random.up_to(7);
    const PatternChoices choices{
        [&](Int count) {
            return style == 0 ? 0 : style == 1 ? count - 1 : random.within({0, count - 1});
        },
        [&](Interval times) { return is_longest || random.one_in(2) ? times.high : random.within(times); }};
    return spell(text->pattern, choices, is_longest ? max_input_values : length - text->pattern.lengths.low);
}

Strings TokenDrawer::rows(const std::string& alphabet, Int count, Int length) const {
    const bool is_plain = std::holds_alternative<WordDomain>(domain_.kind);
    const std::string cells = is_plain ? sampler_.letters(alphabet, count * length, length) : "";
    Strings rows;
    for (Int i = 0; i < count; ++i)
        rows.push_back(is_plain ? cells.substr(i * length, length) : word(alphabet, length));
    return rows;
}

bool TokenDrawer::place_marks(Strings& words) const {
    const std::string_view marks = domain_.marks();
    if (marks.empty()) return true;
    std::size_t letters = 0;
    for (const std::string& word : words) letters += word.size();
    if (letters < marks.size()) return false;
    SpecRandom& random = sampler_.random();
    std::vector<std::size_t> places;
    top_up_distinct(places, marks.size(),
                    [&] { return random.one_in(4) ? random.up_to(1) * (letters - 1) : random.up_to(letters - 1); });
    random.shuffle(places);
    for (std::size_t i = 0; i < marks.size(); ++i) {
        auto word = words.begin();
        for (; places[i] >= word->size(); ++word) places[i] -= word->size();
        (*word)[places[i]] = marks[i];
    }
    return true;
}

bool TokenDrawer::redraw(Datum& datum, Interval range) const {
    if (!domain_.is_word()) {
        Datum drawn;
        if ((domain_.only_primes() && !first_prime(range)) || !draw_numbers(drawn, range, std::ssize(datum.numbers)))
            return false;
        datum.numbers = std::move(drawn.numbers);
        return true;
    }
    std::string alphabet = *domain_.traits().alphabet;
    std::erase_if(alphabet, [&](char c) { return !range.holds(c); });
    if (alphabet.empty()) return false;
    for (std::string& each : datum.words) each = word(alphabet, std::ssize(each));
    return place_marks(datum.words);
}

void store_sequence(const Sequence& sequence, Datum& datum) {
    auto value = sequence.values().begin();
    for (Int& number : datum.numbers) number = *value++;
    for (std::string& word : datum.words) {
        for (char& c : word) c = static_cast<char>(*value++);
    }
}

}  // namespace gavel
