#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/program.hpp"

namespace gavel {

/// What one test is worth.
struct TestPoints {
    enum class Source {
        /// `accepted`, whatever the checker says.
        fixed,
        /// The checker's score, which it must give.
        checker,
        /// The checker's score, or `accepted` times its multiplier, or else `accepted`. More than `accepted` is JE.
        checker_up_to_maximum,
        /// Like the last, but a score is a percentage of `accepted`.
        checker_percent,
        /// `accepted`; a score from the checker is JE.
        checker_forbidden,
    };

    Source source = Source::fixed;
    double accepted = 0;
    double rejected = 0;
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
    /// If set, the problem's grader decides the score and the verdict, given these arguments.
    std::optional<Strings> grader_arguments{};
    /// A score outside these is JE.
    std::optional<double> least{};
    std::optional<double> most{};
};

struct Scoring {
    /// The first is the whole problem.
    std::vector<Group> groups;
    bool lower_is_better = false;
    std::optional<ProgramSource> grader{};
};

}  // namespace gavel
