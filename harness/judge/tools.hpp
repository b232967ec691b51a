#pragma once

#include "judge/judgement.hpp"

namespace gavel {

/// Collects the faults of a stage that runs in parallel, to throw the first few in a fixed order.
class StageFaults {
public:
    void add(std::size_t position, Diagnostic fault) { faults_.emplace(position, std::move(fault)); }
    void throw_if_any() const;

private:
    std::multimap<std::size_t, Diagnostic> faults_;
};

/// Builds a problem's own programs together: generators, checkers and the like. A fault of theirs is the problem's.
class Tools {
public:
    explicit Tools(const Context& context) : context_(context) {}

    /// Reads each path once. `role` is for messages, such as "generator". The result has its failure after `build`.
    const BuiltProgram& add(const ProgramSource& source, const std::string& role);
    /// Builds what was added. Returns the failures, so that work which needs only the other tools can go on.
    Diagnostics build();
    void build_or_throw();

private:
    const Context& context_;
    std::map<fs::path, BuiltProgram> programs_;
    std::vector<BuiltProgram*> unbuilt_;
    Strings roles_;
};

/// Why a trusted program's run failed, with the end of its standard error. Nothing if it did not.
std::optional<std::string> tool_failure(const Outcome& outcome, const BuiltProgram& tool);

/// Fills "{seed}" in.
Strings with_seed(Strings arguments, std::uint64_t seed);

}  // namespace gavel
