#include "formats/package_faults.hpp"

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

void PackageFaults::settle(Problem& problem) const {
    Diagnostics found = fatal_;
    for (const Diagnostics* lesser : {&errors_, &warnings_}) found.insert(found.end(), lesser->begin(), lesser->end());
    if (!can_go_on_ || (!errors_.empty() && problem.tests.empty())) throw Error(std::move(found));
    append(problem.diagnostics, found);
}

}  // namespace gavel
