#include "cli/failures.hpp"

#include <algorithm>

#include "base/cancellation.hpp"
#include "base/files.hpp"
#include "cluster/server_options.hpp"

namespace gavel {

void settle_status(Report& report) {
    const auto is_error = [](const Diagnostic& each) { return each.severity == Severity::error; };
    if (report.exit_status != interrupted_status &&
        std::any_of(report.diagnostics.begin(), report.diagnostics.end(), is_error))
        report.exit_status = 2;
}

void record_failures(Report& report, const std::function<void()>& work) {
    try {
        work();
    } catch (const Cancelled&) {
        report.exit_status = interrupted_status;
        report.diagnostics.push_back({"interrupted"});
    } catch (const Error& error) {
        for (Diagnostic fault : error.faults()) {
            // A mistyped command line may be quoted back, URL and all.
            fault.message = without_credentials(std::move(fault.message));
            fault.file = without_credentials(std::move(fault.file));
            if (fault.file.starts_with('/')) fault.file = shown_path(fault.file);
            report.diagnostics.push_back(std::move(fault));
        }
    } catch (const std::exception& error) {
        report.diagnostics.push_back({error.what()});
    }
    settle_status(report);
}

}  // namespace gavel
