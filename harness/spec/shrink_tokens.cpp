#include "spec/shrink_tokens.hpp"

#include <algorithm>
#include <set>

namespace gavel {
namespace {

using Int = std::int64_t;
using Numbers = std::vector<Int>;

/// The best input's tokens, taken out again only after a gain.
template <class Token>
class Latest {
public:
    Latest(const Descent& descent, const std::function<Tokens<Token>()>& current)
        : descent_(descent), current_(current), gains_(descent.gains()), tokens_(current()) {}

    const Tokens<Token>& get() {
        if (gains_ != descent_.gains()) tokens_ = current_();
        gains_ = descent_.gains();
        return tokens_;
    }

    Int size() { return std::ssize(get().values); }

    template <class Edit>
    Descent::Candidate edited(Edit edit) {
        auto values = get().values;
        edit(values);
        return values == tokens_.values ? std::nullopt : tokens_.write(values);
    }

private:
    const Descent& descent_;
    const std::function<Tokens<Token>()>& current_;
    std::size_t gains_;
    Tokens<Token> tokens_;
};

class NumberPasses {
public:
    NumberPasses(Descent& descent, const std::function<Tokens<Int>()>& current)
        : descent_(descent), latest_(descent, current) {}

    void run(Int effort) {
        if (latest_.size() == 0) return;
        all_together();
        descent_.chunks([&] { return latest_.size(); }, effort, 1,
                        [&](Int start, Int length, Int) {
                            return latest_.edited([&](Numbers& all) { std::fill_n(all.begin() + start, length, 0); });
                        });
        if (latest_.size() > effort) return;
        for (Int i = 0; i < latest_.size(); ++i) equals_together(i);
        for (Int i = 0; i < latest_.size(); ++i) singly(i);
        const Int reach = latest_.size() <= 12 ? 12 : 1;
        for (Int i = 0; i < latest_.size(); ++i) {
            for (Int j = i + 1; j < latest_.size() && j <= i + reach; ++j) in_pair(i, j);
        }
    }

private:
    Int at(Int i) { return i < latest_.size() ? latest_.get().values[i] : 0; }

    void slide(Int most, const std::function<void(Numbers&, Int)>& edit) {
        const Tokens<Int> base = latest_.get();
        descent_.farthest(most, [&](Int step) {
            Numbers values = base.values;
            edit(values, step);
            return base.write(values);
        });
    }

    void all_together() {
        descent_.first(0, 3, [&](Int way) { return latest_.edited([&](Numbers& all) { compress(all, way); }); });
        slide(largest() == 0 ? 0 : 64 - __builtin_clzll(largest()), [](Numbers& all, Int bits) {
            for (Int& value : all) value = bits >= 63 ? 0 : value / (Int{1} << bits);
        });
        slide(largest(), [](Numbers& all, Int step) {
            for (Int& value : all) value = toward_zero(value, step);
        });
    }

    Int largest() {
        Int most = 0;
        for (const Int value : latest_.get().values) most = std::max(most, distance_from_zero(value));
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
        const Numbers& values = latest_.get().values;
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
        for (Int part = value / 2; part != 0 && latest_.size() <= 2; part /= 2) {
            for (Int step = 0; step < 8; ++step) guesses.push_back(toward_zero(part, step));
        }
        std::ranges::stable_sort(guesses, {}, distance_from_zero);
        descent_.first(0, std::ssize(guesses),
                       [&](Int k) { return latest_.edited([&](Numbers& all) { all[i] = guesses[k]; }); });
    }

    /// Searches only if a step of one still fails, since there are many pairs.
    void slide_if_promising(Int most, const std::function<void(Numbers&, Int)>& edit, Int needs) {
        if (most == 0) return;
        const auto probe = [&](Int k) { return latest_.edited([&](Numbers& all) { edit(all, k == 0 ? most : 1); }); };
        if (descent_.first(0, 2, probe) == 1 && needs < latest_.size()) slide(most - 1, edit);
    }

    void in_pair(Int i, Int j) {
        descent_.first(0, 1, [&](Int) { return latest_.edited([&](Numbers& all) { std::swap(all[i], all[j]); }); });
        const auto lower_both = [&](Numbers& all, Int step) {
            all[i] = toward_zero(all[i], step);
            all[j] = toward_zero(all[j], step);
        };
        slide_if_promising(std::min(distance_from_zero(at(i)), distance_from_zero(at(j))), lower_both, j);
        if (j >= latest_.size()) return;
        const auto hand_over = [&](Numbers& all, Int step) {
            const Int lowered = toward_zero(all[i], step);
            all[j] = saturating_sum(all[j], all[i] - lowered);
            all[i] = lowered;
        };
        slide_if_promising(distance_from_zero(at(i)), hand_over, j);
    }

    Descent& descent_;
    Latest<Int> latest_;
};

}  // namespace

void lower_numbers(Descent& descent, Int effort, const std::function<Tokens<Int>()>& current) {
    NumberPasses(descent, current).run(effort);
}

void simplify_words(Descent& descent, Int effort, const std::function<Tokens<std::string>()>& current,
                    const std::function<std::string(std::size_t)>& alphabet) {
    constexpr std::size_t simplest_letters = 4;
    Latest<std::string> latest(descent, current);
    if (latest.size() > effort) return;
    for (Int i = 0; i < latest.size(); ++i) {
        const std::string letters = alphabet(i).substr(0, simplest_letters);
        const auto length = [&] { return i < latest.size() ? std::ssize(latest.get().values[i]) : 0; };
        descent.chunks(length, effort, 1, [&](Int start, Int count, Int) {
            return latest.edited([&](Strings& words) { words[i].erase(start, count); });
        });
        for (Int at = 0; at < std::min(length(), effort); ++at) {
            // Exchanging two letters everywhere keeps which characters are equal.
            descent.first(0, std::ssize(letters), [&](Int k) {
                return latest.edited([&](Strings& words) {
                    const char old = words[i][at];
                    for (auto& word : words) {
                        for (char& c : word) c = c == old ? letters[k] : (c == letters[k] ? old : c);
                    }
                });
            });
        }
        descent.chunks(length, effort, std::ssize(letters), [&](Int start, Int count, Int k) {
            return latest.edited([&](Strings& words) { words[i].replace(start, count, count, letters[k]); });
        });
    }
}

}  // namespace gavel
