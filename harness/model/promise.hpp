#pragma once

#include <set>

#include "model/verdict.hpp"

namespace gavel {

using Verdicts = std::set<Verdict>;

/// One condition on the results of a solution's tests.
struct PromiseRule {
    /// Globs over test names, which match through parent folders. Empty means every test.
    Strings tests{};
    /// Every test's verdict is one of these, if there are any.
    Verdicts permitted{};
    /// Some test's verdict is one of these, if there are any.
    Verdicts required{};
    /// Some test's message holds this.
    std::string message{};
    /// Inclusive bounds on the score: the whole one, or that of the groups that `tests` names.
    std::optional<std::pair<double, double>> score{};
};

/// What a solution's author says of it. No promise is kept by JE, nor by CE unless `overall` names it.
struct Promise {
    /// As the report shows it, such as "wrong_answer".
    std::string name = "accepted";
    /// The solution's own verdict is one of these, if there are any.
    Verdicts overall{Verdict::AC};
    std::vector<PromiseRule> rules{};
    /// Whether the score must, or must not, be the best that the problem allows.
    std::optional<bool> best_score{};

    /// In a scored problem, `overall` is about the verdict that the groups add up to, not the first failure.
    bool overall_is_graded = false;
    /// The promise is kept if `overall` holds or the rules do. Otherwise both must.
    bool overall_suffices = false;
    /// Passing every test with less than the best score keeps it too.
    bool partial_score_suffices = false;

    bool is_accepted() const { return overall == Verdicts{Verdict::AC} && best_score != false; }
};

/// Every verdict that is the solution's own failure at run time.
Verdicts run_failures();

/// The promise of a folder in a problem set.
std::optional<Promise> native_promise(const std::string& name);
Strings native_promise_names();

}  // namespace gavel
