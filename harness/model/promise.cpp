#include "model/promise.hpp"

namespace gavel {
namespace {

std::vector<Promise> native_promises() {
    using enum Verdict;
    return {{"accepted", {AC}},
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
