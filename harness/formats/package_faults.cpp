#include "formats/package_faults.hpp"

#include <fmt/core.h>

#include "base/files.hpp"

namespace gavel {

void PackageFaults::required(const std::function<void()>& step) {
    try {
        step();
    } catch (const Error& error) {
        for (const Diagnostic& fault : error.faults()) add_fatal(fault);
    }
}

void PackageFaults::optional(const std::function<void()>& step) {
    try {
        step();
    } catch (const Error& error) {
        for (const Diagnostic& fault : error.faults()) add_error(fault);
    }
}

void PackageFaults::add_fatal(const Diagnostic& fault) {
    can_go_on_ = false;
    add(fault, fatal_);
}

void PackageFaults::add_error(const Diagnostic& fault) {
    add(fault, errors_);
}

void PackageFaults::add_warning(Diagnostic fault) {
    fault.severity = Severity::warning;
    add(fault, warnings_);
}

void PackageFaults::add(const Diagnostic& fault, Diagnostics& list) {
    // Many tests share one setting or generator, and so meet the same fault.
    if (said_.insert(std::to_string(fault.line) + one_line(fault)).second) list.push_back(fault);
}

void PackageFaults::finish(ProblemDefinition& problem) const {
    Diagnostics found = fatal_;
    for (const Diagnostics* lesser : {&errors_, &warnings_}) found.insert(found.end(), lesser->begin(), lesser->end());
    if (!can_go_on_ || (!errors_.empty() && problem.tests.empty())) throw Error(std::move(found));
    append(problem.diagnostics, found);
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
