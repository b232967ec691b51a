#pragma once

#include <functional>

#include "model/job.hpp"

namespace gavel {

/// The files in a checker's or interactor's folder.
namespace referee_files {
constexpr const char* input = "test.in";
constexpr const char* answer = "test.ans";
constexpr const char* output = "test.out";
constexpr const char* feedback = "feedback/";
}  // namespace referee_files

/// What a checker or an interactor left behind.
struct RefereeEnd {
    ProcessFacts facts;
    std::string errors{};
    /// Its runtime reported an uncaught exception, whose exit status may look like a rejection.
    bool crashed = false;
    /// The start of a file in its feedback folder.
    std::function<std::optional<std::string>(const std::string& name)> read_feedback = [](const std::string&) {
        return std::nullopt;
    };
};

/// How a checker or an interactor is called, and how it tells its decision.
class CheckerProtocol {
public:
    virtual ~CheckerProtocol() = default;

    /// Otherwise a checker finds the output in a file, and has no feedback folder.
    virtual bool has_output_on_standard_input() const = 0;
    virtual Strings arguments(const Referee& referee, const std::string& folder) const = 0;
    /// `role` is "checker" or "interactor", for messages.
    CheckResult interpret(const Referee& referee, const RefereeEnd& end, const std::string& role) const;
    /// Takes the input of the next pass out of the feedback files, if another is asked for. Throws if none may be.
    virtual std::optional<Blob> take_next_input(std::vector<NamedBlob>& feedback, const CheckResult& result, int pass,
                                                int max_passes) const = 0;

private:
    virtual CheckResult interpret_exit(const Referee& referee, const RefereeEnd& end,
                                       const std::string& role) const = 0;
};

const CheckerProtocol& protocol_of(const Referee& referee);

/// The job that shows a program's files to a static validator.
CheckJob static_check_job(Referee validator, const Program& program);

}  // namespace gavel
