#include "model/promise.hpp"

#include <limits>

namespace gavel {
namespace {

constexpr double least_partial_score = 0.001;

std::vector<Promise> native_promises() {
    using enum Verdict;
    const PromiseRule scores{.score = std::pair{least_partial_score, std::numeric_limits<double>::infinity()}};
    return {{"accepted", {AC}},
            {.name = "partially_accepted", .overall = {}, .rules = {scores}, .best_score = false},
            {"wrong_answer", {WA, PE}},
            {"time_limit_exceeded", {TLE}},
            {"memory_limit_exceeded", {MLE}},
            {"run_time_error", {RE}},
            {"rejected", run_failures()}};
}

}  // namespace

Verdicts run_failures() {
    using enum Verdict;
    return {WA, PE, TLE, MLE, OLE, RE};
}

std::optional<Promise> native_promise(const std::string& name) {
    for (const Promise& promise : native_promises())
        if (promise.name == name) return promise;
    return std::nullopt;
}

Strings native_promise_names() {
    Strings names;
    for (const Promise& promise : native_promises()) names.push_back(promise.name);
    return names;
}

}  // namespace gavel
