#include "spec/shrink_search.hpp"

#include <set>
#include <tuple>

namespace gavel {
namespace {

__extension__ using Magnitude = unsigned __int128;

constexpr std::size_t most_digits = 24;

/// A number counts by its digits, so reals compare at equal decimals. A word counts by its length, above any number.
Magnitude magnitude_of(std::string_view token) {
    const Magnitude as_word = (Magnitude{1} << 80) + token.size();
    if (token.size() > 1 && token.front() == '-') token.remove_prefix(1);
    if (token.size() > most_digits || token.front() == '.') return as_word;
    Magnitude value = 0;
    bool after_point = false;
    for (const char c : token) {
        if (c >= '0' && c <= '9') {
            value = value * 10 + (c - '0');
        } else if (c == '.' && !after_point) {
            after_point = true;
        } else {
            return as_word;
        }
    }
    return value;
}

auto rank_of(std::string_view text) {
    std::vector<Magnitude> magnitudes;
    Magnitude total = 0;
    auto start = std::ranges::find_if_not(text, is_ascii_space);
    while (start != text.end()) {
        const auto end = std::find_if(start, text.end(), is_ascii_space);
        total += magnitudes.emplace_back(magnitude_of({start, end}));
        start = std::find_if_not(end, text.end(), is_ascii_space);
    }
    const std::size_t tokens = magnitudes.size();
    return std::tuple(tokens, total, std::move(magnitudes), text.size(), text);
}

/// Among more numbers, only neighbours are tried in pairs.
constexpr Int most_fully_paired = 12;
constexpr std::size_t batch_size = 8;
constexpr std::size_t batch_bytes = 256 << 10;
/// The oracle's budget cannot end a search that never calls it.
constexpr std::size_t most_idle_work = 128 << 20;
constexpr std::size_t work_per_candidate = 256;

/// The best input's tokens, taken out again only after it changes.
template <class Token>
class TokenCache {
public:
    TokenCache(const ShrinkSearch& search, const TokenSource<Token>& current)
        : search_(search), current_(current), improvements_(search.improvements()), tokens_(current()) {}

    const Tokens<Token>& get() {
        if (improvements_ != search_.improvements()) tokens_ = current_();
        improvements_ = search_.improvements();
        return tokens_;
    }

    Int size() { return std::ssize(get().values); }

    template <class Edit>
    ShrinkSearch::Candidate edited(Edit edit) {
        auto values = get().values;
        edit(values);
        return values == tokens_.values ? std::nullopt : tokens_.write(values);
    }

private:
    const ShrinkSearch& search_;
    const TokenSource<Token>& current_;
    std::size_t improvements_;
    Tokens<Token> tokens_;
};

/// The ways to lower the numbers of an input, from all at once to one pair at a time.
class NumberPasses {
public:
    NumberPasses(ShrinkSearch& search, const TokenSource<Int>& current) : search_(search), cache_(search, current) {}

    void run(Int effort) {
        if (cache_.size() == 0) return;
        all_together();
        search_.try_chunks([&] { return cache_.size(); }, effort, 1,
                           [&](Int start, Int length, Int) {
                               return cache_.edited([&](Numbers& all) { std::fill_n(all.begin() + start, length, 0); });
                           });
        if (cache_.size() > effort) return;
        for (Int i = 0; i < cache_.size(); ++i) equals_together(i);
        for (Int i = 0; i < cache_.size(); ++i) singly(i);
        const Int distance = cache_.size() <= most_fully_paired ? most_fully_paired : 1;
        for (Int i = 0; i < cache_.size(); ++i) {
            for (Int j = i + 1; j < cache_.size() && j <= i + distance; ++j) in_pair(i, j);
        }
    }

private:
    Int at(Int i) { return i < cache_.size() ? cache_.get().values[i] : 0; }

    void slide(Int most, const std::function<void(Numbers&, Int)>& edit) {
        const Tokens<Int> base = cache_.get();
        search_.try_largest_step(most, [&](Int step) {
            Numbers values = base.values;
            edit(values, step);
            return base.write(values);
        });
    }

    void all_together() {
        search_.try_each(0, 3, [&](Int way) { return cache_.edited([&](Numbers& all) { compress(all, way); }); });
        slide(largest() == 0 ? 0 : 64 - __builtin_clzll(largest()), [](Numbers& all, Int bits) {
            for (Int& value : all) value = bits >= 63 ? 0 : value / (Int{1} << bits);
        });
        slide(largest(), [](Numbers& all, Int step) {
            for (Int& value : all) value = toward_zero(value, step);
        });
    }

    Int largest() {
        Int most = 0;
        for (const Int value : cache_.get().values) most = std::max(most, distance_from_zero(value));
        return most;
    }

    /// Replaces values by their ranks: from 0, from 1, or outward from 0 with their signs kept.
    static void compress(Numbers& all, Int way) {
        std::set<Int> different(all.begin(), all.end());
        if (way == 2) different.insert(0);
        const Numbers sorted(different.begin(), different.end());
        const auto rank = [&](Int value) { return std::ranges::lower_bound(sorted, value) - sorted.begin(); };
        const Int offset = way == 2 ? -rank(0) : way;
        for (Int& value : all) value = rank(value) + offset;
    }

    void equals_together(Int i) {
        const Int value = at(i);
        const Numbers& values = cache_.get().values;
        if (std::ranges::count(values, value) < 2 || std::ranges::find(values, value) != values.begin() + i) return;
        slide(distance_from_zero(value),
              [&](Numbers& all, Int step) { std::ranges::replace(all, value, toward_zero(value, step)); });
    }

    void singly(Int i) {
        slide(distance_from_zero(at(i)), [&](Numbers& all, Int step) { all[i] = toward_zero(all[i], step); });
        const Int value = at(i);
        if (value == 0) return;
        // These keep a remainder or the low bits, on which a failure often hangs.
        Numbers guesses{distance_from_zero(value), value / 10, value / 3};
        for (Int power = 10; power < distance_from_zero(value) && power <= INT64_MAX / 10; power *= 10) {
            guesses.push_back(value % power);
        }
        for (int bits = 3; bits < 63; bits += 4) guesses.push_back(value % (Int{1} << bits));
        // With so few numbers there is time to sample every magnitude, for a failure that follows no pattern.
        for (Int part = value / 2; part != 0 && cache_.size() <= 2; part /= 2) {
            for (Int step = 0; step < 8; ++step) guesses.push_back(toward_zero(part, step));
        }
        std::ranges::stable_sort(guesses, {}, distance_from_zero);
        search_.try_each(0, std::ssize(guesses),
                         [&](Int k) { return cache_.edited([&](Numbers& all) { all[i] = guesses[k]; }); });
    }

    /// Searches only if a step of one still fails, since there are many pairs.
    void slide_if_promising(Int most, const std::function<void(Numbers&, Int)>& edit, Int needs) {
        if (most == 0) return;
        const auto probe = [&](Int k) { return cache_.edited([&](Numbers& all) { edit(all, k == 0 ? most : 1); }); };
        if (search_.try_each(0, 2, probe) == 1 && needs < cache_.size()) slide(most - 1, edit);
    }

    void in_pair(Int i, Int j) {
        search_.try_each(0, 1, [&](Int) { return cache_.edited([&](Numbers& all) { std::swap(all[i], all[j]); }); });
        const auto lower_both = [&](Numbers& all, Int step) {
            all[i] = toward_zero(all[i], step);
            all[j] = toward_zero(all[j], step);
        };
        slide_if_promising(std::min(distance_from_zero(at(i)), distance_from_zero(at(j))), lower_both, j);
        if (j >= cache_.size()) return;
        const auto transfer = [&](Numbers& all, Int step) {
            const Int lowered = toward_zero(all[i], step);
            all[j] = saturating_sum(all[j], all[i] - lowered);
            all[i] = lowered;
        };
        slide_if_promising(distance_from_zero(at(i)), transfer, j);
    }

    ShrinkSearch& search_;
    TokenCache<Int> cache_;
};

}  // namespace

bool is_smaller_input(std::string_view a, std::string_view b) {
    return rank_of(a) < rank_of(b);
}

ShrinkSearch::ShrinkSearch(std::string input, const ShrinkOracle& oracle, Check is_legal,
                           std::function<void(const std::string&)> adopt)
    : best_(std::move(input)), oracle_(oracle), is_legal_(std::move(is_legal)), adopt_(std::move(adopt)) {}

std::string ShrinkSearch::run(const std::function<void(Int)>& passes) {
    constexpr Int least_effort = 8;
    constexpr Int effort_growth = 8;
    constexpr Int most_effort = 4096;
    adopt_(best_);
    try {
        Int effort = least_effort;
        while (effort <= most_effort) {
            const std::size_t before = improvements_;
            passes(effort);
            if (improvements_ == before) effort *= effort_growth;
        }
    } catch (const ShrinkStop&) {
        return best_;
    }
    return best_;
}

bool ShrinkSearch::is_worth_trying(const Candidate& candidate) {
    idle_work_ += best_.size() + work_per_candidate;
    if (idle_work_ > most_idle_work) throw ShrinkStop{};
    return candidate && seen_.insert(std::hash<std::string>{}(*candidate)).second &&
           is_smaller_input(*candidate, best_) && is_legal_(*candidate);
}

OptionalInt ShrinkSearch::try_each(Int from, Int to, const Maker& make) {
    while (from < to) {
        Strings batch;
        Numbers numbers;
        for (std::size_t bytes = 0; from < to && batch.size() < batch_size && bytes < batch_bytes; ++from) {
            Candidate candidate = make(from);
            if (!is_worth_trying(candidate)) continue;
            bytes += candidate->size();
            batch.push_back(std::move(*candidate));
            numbers.push_back(from);
        }
        if (batch.empty()) break;
        idle_work_ = 0;
        if (const auto failing = oracle_(batch)) {
            // The oracle gave no answer for those after the first that fails.
            for (std::size_t i = *failing + 1; i < batch.size(); ++i) {
                seen_.erase(std::hash<std::string>{}(batch[i]));
            }
            best_ = std::move(batch.at(*failing));
            ++improvements_;
            adopt_(best_);
            return numbers[*failing];
        }
    }
    return std::nullopt;
}

void ShrinkSearch::try_largest_step(Int most, const Maker& make) {
    // Failures are often not monotonic, so the far end and the near end are each tried one by one.
    const Int edge = std::min<Int>(most, batch_size);
    if (try_each(0, edge, [&](Int i) { return make(most - i); })) return;
    Int reached = 0;
    Int beyond = most - edge + 1;
    while (beyond - reached > 1) {
        const Int step = reached + (beyond - reached) / 2;
        if (try_each(0, 1, [&](Int) { return make(step); })) {
            reached = step;
        } else {
            beyond = step;
        }
    }
    const Int near = std::min(edge, most - reached);
    try_each(0, near, [&](Int i) { return make(reached + near - i); });
}

void ShrinkSearch::try_chunks(const std::function<Int()>& size, Int effort, Int ways,
                              const std::function<Candidate(Int, Int, Int)>& make) {
    Int length = size();
    while (length > 0 && size() / length <= effort) {
        OptionalInt at = 0;
        while (at && size() > 0) {
            const Int pieces = (size() - 1) / length + 1;
            at = try_each(*at / ways * ways, pieces * ways, [&](Int i) {
                const Int start = i / ways * length;
                return make(start, std::min(length, size() - start), i % ways);
            });
        }
        length = std::min(length <= 4 ? length - 1 : length - length / 2, size());
    }
}

void lower_numbers(ShrinkSearch& search, Int effort, const TokenSource<Int>& current) {
    NumberPasses(search, current).run(effort);
}

void simplify_words(ShrinkSearch& search, Int effort, const TokenSource<std::string>& current,
                    const std::function<std::string(std::size_t)>& alphabet) {
    constexpr std::size_t simplest_letters = 4;
    TokenCache<std::string> cache(search, current);
    if (cache.size() > effort) return;
    for (Int i = 0; i < cache.size(); ++i) {
        const std::string letters = alphabet(i).substr(0, simplest_letters);
        const auto length = [&] { return i < cache.size() ? std::ssize(cache.get().values[i]) : 0; };
        search.try_chunks(length, effort, 1, [&](Int start, Int count, Int) {
            return cache.edited([&](Strings& words) { words[i].erase(start, count); });
        });
        for (Int at = 0; at < std::min(length(), effort); ++at) {
            // Exchanging two letters everywhere keeps which characters are equal.
            search.try_each(0, std::ssize(letters), [&](Int k) {
                return cache.edited([&](Strings& words) {
                    const char old = words[i][at];
                    for (auto& word : words) {
                        for (char& c : word) c = c == old ? letters[k] : (c == letters[k] ? old : c);
                    }
                });
            });
        }
        search.try_chunks(length, effort, std::ssize(letters), [&](Int start, Int count, Int k) {
            return cache.edited([&](Strings& words) { words[i].replace(start, count, count, letters[k]); });
        });
    }
}

}  // namespace gavel
