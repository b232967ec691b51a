#include "spec/mutate.hpp"

#include "spec/attacks.hpp"
#include "spec/parts.hpp"
#include "spec/refit.hpp"

namespace gavel {
namespace {

constexpr int tries_per_mutation = 8;

std::optional<std::string> legal_text(const Spec& spec, const Instance& instance) {
    std::string text = write_input(spec, instance);
    return read_input(spec, text) ? std::optional(std::move(text)) : std::nullopt;
}

/// Makes one random change to an instance, which must then be refitted.
class Mutator {
public:
    Mutator(const Spec& spec, Instance& instance, const SourceHints& hints, SpecRandom& random)
        : parts_(spec, instance), hints_(hints), random_(random) {}

    Cut change() {
        std::vector<void (Mutator::*)()> changes;
        if (!parts_.values.empty()) changes.insert(changes.end(), 3, &Mutator::change_value);
        if (!parts_.words.empty()) changes.insert(changes.end(), 3, &Mutator::change_word);
        if (!parts_.sequences.empty()) changes.push_back(&Mutator::reorder_sequence);
        if (parts_.sequences.size() > 1 || parts_.words.size() > 1)
            changes.insert(changes.end(), 2, &Mutator::imitate_sequence);
        if (!parts_.repeats.empty()) changes.insert(changes.end(), 3, &Mutator::change_rounds);
        if (!parts_.vertices.empty()) changes.insert(changes.end(), 3, &Mutator::change_vertex);
        if (!parts_.sizes.empty()) changes.push_back(&Mutator::change_size);
        if (!changes.empty()) (this->*random_.pick(changes))();
        return cut_;
    }

private:
    Wide other_value() {
        return *random_.pick(random_.one_in(5) && !parts_.sizes.empty() ? parts_.sizes : parts_.values);
    }

    Wide new_value(Wide old) {
        switch (random_.up_to(9)) {
            case 0:
                return old + (random_.one_in(2) ? 1 : -1) * Wide{1 + random_.logarithmic(30)};
            case 1:
                return random_.one_in(2) ? INT64_MIN : INT64_MAX;
            case 2:
                return random_.one_in(3) ? -old : random_.one_in(2) ? old * 2 : old / 2;
            case 3:
                return random_.within({-2, 9});
            case 4:
                return special_number(random_, {-1, static_cast<Int>(random_.logarithmic(INT64_MAX))});
            case 5:
                return other_value() + (random_.one_in(2) ? other_value() : -other_value());
            case 6:
                return other_value() * (random_.one_in(2) ? other_value() : random_.within({2, 5}));
            case 7:
            case 8:
                if (!hints_.numbers.empty())
                    return Wide{random_.pick(hints_.numbers)} + (random_.one_in(2) ? 0 : random_.within({-1, 1}));
                [[fallthrough]];
            default:
                return other_value() + (random_.one_in(2) ? 0 : random_.within({-1, 1}));
        }
    }

    void change_value() {
        Int& value = *random_.pick(parts_.values);
        Wide sum = 0;
        // A target is often meant to be met exactly by some of an array.
        if (!parts_.sequences.empty() && random_.one_in(8)) {
            const bool takes_all = random_.one_in(2);
            for (const Int& each : random_.pick(parts_.sequences).datum->numbers)
                sum += &each != &value && (takes_all || random_.one_in(2)) ? each : 0;
        }
        value = clamp_to_int(sum != 0 ? sum : new_value(value));
    }

    void change_word() {
        const std::size_t index = random_.up_to(parts_.words.size() - 1);
        std::string& word = *parts_.words[index];
        const std::string& alphabet = *parts_.alphabets[index];
        std::string piece =
            !hints_.words.empty() && random_.one_in(2) ? random_.pick(hints_.words) : *random_.pick(parts_.words);
        if (random_.one_in(2))
            piece = piece.substr(random_.one_in(2) ? 0 : random_.up_to(piece.size()), 1 + random_.up_to(piece.size()));
        if (random_.one_in(3) || piece.find_first_not_of(alphabet) != std::string::npos) piece = random_.pick(alphabet);
        // It writes over, inserts, or deletes.
        const std::uint64_t way = random_.up_to(3);
        word.replace(random_.up_to(word.size()), way == 2 ? 0 : piece.size(), way == 3 ? "" : piece);
    }

    template <class Values>
    void reorder(Values& values) {
        if (values.size() < 2) return;
        const std::size_t start = random_.one_in(2) ? 0 : random_.up_to(values.size() - 2);
        const std::size_t end =
            random_.one_in(2) ? values.size() : start + 2 + random_.up_to(values.size() - start - 2);
        const auto first = values.begin() + start, last = values.begin() + end;
        switch (random_.up_to(3)) {
            case 0:
                return std::iter_swap(first, last - 1);
            case 1:
                return std::reverse(first, last);
            case 2:
                std::rotate(first, first + 1, last);
                return;
            default:
                *first = *(last - 1);
        }
    }

    void reorder_sequence() {
        Datum& datum = *random_.pick(parts_.sequences).datum;
        reorder(datum.numbers);
        if (datum.words.size() == 1 || (!datum.words.empty() && random_.one_in(2)))
            return reorder(datum.words[random_.up_to(datum.words.size() - 1)]);
        reorder(datum.words);
    }

    template <class Values>
    void imitate(Values& values, Values model) {
        if (random_.one_in(4)) random_.shuffle(model);
        if (random_.one_in(2)) reorder(model);
        std::copy_n(model.begin(), std::min(values.size(), model.size()), values.begin());
    }

    void imitate_sequence() {
        if (parts_.words.size() > 1) {
            std::string& word = *random_.pick(parts_.words);
            const std::string model = *random_.pick(parts_.words);
            if (random_.one_in(2)) word = model;
            return imitate(word, model);
        }
        imitate(random_.pick(parts_.sequences).datum->numbers, random_.pick(parts_.sequences).datum->numbers);
    }

    void change_rounds() {
        std::vector<Instance>& rounds = random_.pick(parts_.repeats).datum->rounds;
        if (rounds.size() < 2 || random_.one_in(2)) return reorder(rounds);
        rounds[random_.up_to(rounds.size() - 1)] = random_.pick(rounds);
    }

    void change_vertex() {
        Int& vertex = *random_.pick(parts_.vertices);
        if (parts_.graphs.empty() || random_.one_in(2)) {
            vertex =
                random_.one_in(2) ? *random_.pick(parts_.vertices) : std::max<Int>(vertex + random_.within({-2, 2}), 1);
            return;
        }
        const auto [item, datum, directed] = random_.pick(parts_.graphs);
        EdgeList edges = unpack_edges(*item, datum->numbers);
        reorder(edges);
        datum->numbers = pack_edges(*item, edges);
    }

    void change_size() {
        Int& size = *random_.pick(parts_.sizes);
        if (size <= 0 || random_.one_in(2)) {
            size = clamp_to_int(Wide{size} + random_.within({1, 3}));
            return;
        }
        const Int start = random_.within({0, size - 1});
        cut_ = {&size, 1, start, start};
    }

    Parts parts_;
    const SourceHints& hints_;
    SpecRandom& random_;
    Cut cut_;
};

void add_offsets(const SpecBlock& block, std::vector<std::size_t>& offsets) {
    for (const SpecItem& item : block) {
        if (!std::holds_alternative<ConditionItem>(item) && !label_of(item).name.starts_with('"'))
            offsets.push_back(label_of(item).offset);
        if (const auto* repeat = std::get_if<RepeatItem>(&item)) add_offsets(repeat->body, offsets);
        if (const auto* either = std::get_if<EitherItem>(&item)) {
            for (const SpecBlock& form : either->forms) add_offsets(form, offsets);
        }
    }
}

}  // namespace

std::optional<std::string> mutate_input(const Spec& spec, const std::string& input, const SourceHints& hints,
                                        std::uint64_t seed) {
    const auto original = read_input(spec, input);
    SpecRandom random(seed);
    for (int left = original ? tries_per_mutation : 0; left > 0; --left) {
        Instance instance = *original;
        bool is_fitted = true;
        for (std::uint64_t changes = 1 + random.logarithmic(3); changes > 0 && is_fitted; --changes) {
            const Cut cut = Mutator(spec, instance, hints, random).change();
            is_fitted = refit(spec, instance, cut);
        }
        auto text = is_fitted ? legal_text(spec, instance) : std::nullopt;
        if (text && *text != input) return text;
    }
    return std::nullopt;
}

Recipe vary_recipe(const Spec& spec, Recipe recipe, std::uint64_t seed) {
    std::vector<std::size_t> offsets;
    add_offsets(spec.items, offsets);
    SpecRandom random(seed);
    if (offsets.empty()) return recipe;
    const std::size_t offset = random.pick(offsets);
    recipe.item_seeds[offset] = random.bits();
    return recipe;
}

std::optional<VariedNumber> VariedNumber::choose(const Spec& spec, const std::string& input, std::uint64_t seed) {
    constexpr std::uint64_t least_extent = 16;
    auto instance = read_input(spec, input);
    if (!instance) return std::nullopt;
    VariedNumber number(spec, std::move(*instance));
    const Parts parts(spec, number.instance_);
    // Each item is as likely as any other, however many numbers it has.
    std::vector<std::vector<std::size_t>> by_item;
    std::map<const Domain*, std::size_t> items;
    for (std::size_t i = 0; i < parts.values.size(); ++i) {
        const auto [item, is_new] = items.emplace(parts.domains[i], by_item.size());
        if (is_new) by_item.emplace_back();
        by_item[item->second].push_back(i);
    }
    SpecRandom random(seed);
    random.shuffle(by_item);
    for (const std::vector<std::size_t>& indices : by_item) {
        number.index_ = random.pick(indices);
        number.value_ = *parts.values[number.index_];
        const auto end_toward = [&](Int far) {
            // At its very bound, a later range may be empty.
            const auto end = number.nearest(far);
            return end ? end->second
                       : clamp_to_int(far < 0 ? number.value_ - Wide{std::abs(number.value_ / 2)}
                                              : number.value_ + Wide{std::abs(number.value_ / 2)});
        };
        number.range_ = {end_toward(INT64_MIN), end_toward(INT64_MAX)};
        if (!number.range_.empty() && extent(number.range_) >= least_extent) return number;
    }
    return std::nullopt;
}

std::optional<std::pair<Instance, Int>> VariedNumber::nearest(Int value) const {
    Instance instance = instance_;
    *Parts(*spec_, instance).values[index_] = value;
    if (!refit(*spec_, instance, {})) return std::nullopt;
    const Parts parts(*spec_, instance);
    if (index_ >= parts.values.size()) return std::nullopt;
    const Int reached = *parts.values[index_];
    return std::pair(std::move(instance), reached);
}

std::optional<std::string> VariedNumber::input_with(Int value) const {
    const auto changed = nearest(value);
    return changed ? legal_text(*spec_, changed->first) : std::nullopt;
}

}  // namespace gavel
