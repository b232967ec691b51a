#pragma once

#include <optional>
#include <string>

#include "base/process_facts.hpp"
#include "model/comparison.hpp"
#include "model/job.hpp"

namespace gavel {

/// The files in a checker's or interactor's folder.
namespace referee_files {
constexpr const char* input = "test.in";
constexpr const char* answer = "test.ans";
constexpr const char* output = "test.out";
constexpr const char* feedback = "feedback/";
}  // namespace referee_files

/// The same for a checker and an interactor. Under the ICPC protocol, the output is on standard input.
Strings referee_arguments(const Referee& referee, const std::string& folder);

/// What a checker or an interactor left behind.
struct RefereeEnd {
    ProcessFacts facts;
    std::string errors{};
    /// Its runtime reported an uncaught exception, whose exit status may look like a rejection.
    bool crashed = false;
    std::optional<std::string> judge_message{};
    std::optional<std::string> score{};
    std::optional<std::string> score_multiplier{};
};

/// `role` is "checker" or "interactor", for messages.
CheckResult interpret_referee(const Referee& referee, const RefereeEnd& end, const std::string& role);

}  // namespace gavel
