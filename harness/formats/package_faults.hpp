#pragma once

#include <filesystem>
#include <functional>

#include "base/value.hpp"
#include "model/problem.hpp"

namespace gavel {

/// Lets a loader go on past a fault, so that all of a package's faults are listed at once.
class PackageFaults {
public:
    /// Each runs one step of loading. Judging cannot go on if a required step throws, but can if an optional one does.
    void required(const std::function<void()>& step);
    void optional(const std::function<void()>& step);

    void add_error(Diagnostic fault) { found_.push_back(std::move(fault)); }
    void add_warning(Diagnostic fault);

    /// Throws everything found if the problem cannot be judged, and otherwise makes it the problem's warnings.
    void settle(Problem& problem) const;

private:
    Diagnostics found_;
    bool fatal_ = false;
};

/// The path below `folder`. Throws at `place` if it leads outside.
std::filesystem::path package_path(const std::filesystem::path& folder, const std::string& name, const Value& place);

/// The same for a file that must be there.
std::filesystem::path package_file(const std::filesystem::path& folder, const std::string& name, const Value& place);

}  // namespace gavel
