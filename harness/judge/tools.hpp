#pragma once

#include <map>
#include <set>
#include <string>

#include "exec/executor.hpp"
#include "judge/faults.hpp"
#include "model/problem.hpp"
#include "toolchain/program_loader.hpp"

namespace gavel {

/// A problem's own programs: generators, checkers and the like. A fault of theirs is the problem's.
class Tools {
public:
    Tools(const ProgramLoader& loader, Executor& executor) : loader_(loader), executor_(executor) {}

    /// Loads each path once. `role` is for messages, such as "generator".
    ProgramPtr add(const ProgramSource& source, const std::string& role);

    /// Why an optional interpreter, such as a validator language's, cannot run this source.
    std::optional<Diagnostic> why_unavailable(const ProgramSource& source) const;

    /// The compiler's output if the source does not compile. It is not added.
    std::optional<std::string> compile_error_of(const ProgramSource& source) const;

    /// Builds what was added, and throws every failure at once.
    void build();
    /// Adds the failures to `faults` instead, so that work which needs only the other tools can go on.
    void build(Faults& faults);
    bool is_broken(const ProgramPtr& program) const { return broken_.contains(program->digest); }

private:
    struct Tool {
        ProgramPtr program;
        std::string role;
        std::string path;
    };

    const ProgramLoader& loader_;
    Executor& executor_;
    std::map<std::string, ProgramPtr> loaded_;
    std::vector<Tool> unbuilt_;
    std::set<std::string> broken_;
};

Job tool_job(ProgramPtr program, Strings arguments = {}, Blob input = {});

/// Why a trusted program's run failed, with the end of its standard error. Nothing if it did not.
std::optional<std::string> tool_failure(const Outcome& outcome, const Job& job);

/// Fills "{seed}" in.
Strings with_seed(Strings arguments, std::uint64_t seed);

}  // namespace gavel
