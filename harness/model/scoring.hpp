#pragma once

#include "model/program.hpp"

namespace gavel {

/// What one test is worth.
struct TestPoints {
    enum class Source {
        /// `accepted`, whatever the checker says.
        fixed,
        /// The checker's score, which it must give.
        checker,
        /// The checker's score if it gives one, else `accepted`.
        checker_if_given,
        /// The checker's score if it gives one, else 0.
        checker_or_nothing,
        /// The checker's score, or `accepted` times its multiplier, or else `accepted`. More than `accepted` is JE.
        checker_up_to_maximum,
        /// Like the last, but a score is a percentage of `accepted`.
        checker_percent,
        /// Likewise, but a score is a factor from 0 to 1.
        checker_factor,
        /// `accepted`; a score from the checker is JE.
        checker_forbidden,
    };

    Source source = Source::fixed;
    double accepted = 0;
    double rejected = 0;
    /// A score for a rejected output is JE.
    bool forbids_score_on_reject = false;

    bool is_unbounded() const { return source == Source::checker || source == Source::checker_or_nothing; }
};

struct Group {
    /// A test, or another group, by its index. Members are in test order.
    struct Member {
        bool is_group = false;
        std::size_t index = 0;
        /// If not, it is run and shown, but has no part in this group's score or verdict.
        bool counts = true;
    };
    enum class Combine { sum, average, min, max };
    enum class Ruling { first_error, worst_error, always_accept };

    std::string name;
    std::vector<Member> members{};
    Combine combine = Combine::sum;
    Ruling ruling = Ruling::first_error;
    bool accept_if_any_accepted = false;
    /// The members after a rejected one are left out.
    bool stops_on_reject = false;
    /// It scores nothing unless it is accepted, and then `points` if that is set.
    bool all_or_nothing = false;
    std::optional<double> points{};
    /// Groups that must be accepted, or this one is skipped and scores nothing.
    std::vector<std::size_t> prerequisites{};
    /// Tests that must be, likewise.
    std::vector<std::size_t> prerequisite_tests{};
    /// If set, the problem's scorer decides the score and the verdict, given these arguments.
    std::optional<Strings> scorer_arguments{};
    /// A score outside these is JE.
    std::optional<double> least{};
    std::optional<double> most{};
    /// What the inputs of its tests must meet, beside the problem's spec.
    std::optional<std::string> input_spec{};
};

struct Scoring {
    /// The first is the whole problem.
    std::vector<Group> groups;
    bool lower_is_better = false;
    std::optional<ProgramSource> scorer{};
    /// The scorer reads the number of tests passed and prints the whole score, as Polygon's scorer does.
    bool scorer_counts_passes = false;
    /// A prerequisite is met only if every test in it has its full value.
    bool prerequisites_need_full_score = false;
    /// A solution whose groups do not add up to AC has no score.
    bool rejection_has_no_score = false;
};

}  // namespace gavel
