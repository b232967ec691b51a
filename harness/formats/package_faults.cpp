#include "formats/package_faults.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"

namespace gavel {

void PackageFaults::required(const std::function<void()>& step) {
    bool finished = false;
    optional([&] {
        step();
        finished = true;
    });
    fatal_ |= !finished;
}

void PackageFaults::optional(const std::function<void()>& step) {
    try {
        step();
    } catch (const Error& error) {
        for (const Diagnostic& fault : error.faults())
            if (found_.empty() || found_.back().line != fault.line || found_.back().message != fault.message)
                found_.push_back(fault);
    }
}

void PackageFaults::add_warning(Diagnostic fault) {
    fault.severity = Severity::warning;
    found_.push_back(std::move(fault));
}

void PackageFaults::settle(Problem& problem) const {
    Diagnostics found = found_;
    const auto is_error = [](const Diagnostic& each) { return each.severity == Severity::error; };
    const bool has_errors = std::stable_partition(found.begin(), found.end(), is_error) != found.begin();
    if (fatal_ || (has_errors && problem.tests.empty())) throw Error(std::move(found));
    problem.warnings.insert(problem.warnings.end(), found.begin(), found.end());
}

fs::path package_path(const fs::path& folder, const std::string& name, const Value& place) {
    const std::string relative = replace_all(name, "\\", "/");
    if (!is_safe_relative_path(relative))
        place.fail(fmt::format("'{}' is not a path inside the package", name), "give a relative path without '..'");
    return (folder / relative).lexically_normal();
}

fs::path package_file(const fs::path& folder, const std::string& name, const Value& place) {
    fs::path path = package_path(folder, name, place);
    if (!is_file(path)) place.fail(fmt::format("{} is missing", shown_path(path)), "add that file to the package");
    return path;
}

}  // namespace gavel
