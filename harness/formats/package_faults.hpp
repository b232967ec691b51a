#pragma once

#include <functional>

#include "base/value.hpp"
#include "model/problem.hpp"

namespace gavel {

/// Lets a loader go on past a fault, so that all of a package's faults are listed at once, and each of them once.
class PackageFaults {
public:
    /// Each runs one step of loading. Judging cannot go on if a required step throws, but can if an optional one does.
    void required(const std::function<void()>& step);
    void optional(const std::function<void()>& step);

    /// Judging cannot go on after a fatal fault. It can after an error, though the exit status is then 2.
    void add_fatal(const Diagnostic& fault);
    void add_error(const Diagnostic& fault);
    void add_warning(Diagnostic fault);

    /// Throws everything found if the problem cannot be judged, and otherwise makes it the problem's warnings. The
    /// gravest come first.
    void finish(ProblemDefinition& problem) const;

private:
    void add(const Diagnostic& fault, Diagnostics& list);

    Diagnostics fatal_, errors_, warnings_;
    std::set<std::string> said_;
    bool can_go_on_ = true;
};

/// The path below `folder`. Throws at `place` if it leads outside.
fs::path package_path(const fs::path& folder, const std::string& name, const Value& place);

/// The same for a file that must be there.
fs::path package_file(const fs::path& folder, const std::string& name, const Value& place);

}  // namespace gavel
