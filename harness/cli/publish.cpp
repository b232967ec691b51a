#include "cli/publish.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/files.hpp"
#include "cli/terminal.hpp"
#include "cluster/server_options.hpp"
#include "report/renderers.hpp"
#include "toolchain/language.hpp"

namespace gavel {
namespace {

struct Format {
    const char* option;
    const char* title;
    std::string (*render)(const Report&);
};

/// JSON comes last, so that it can tell of a failure to write the others.
constexpr Format formats[] = {
    {"--csv", "a CSV", render_csv},           {"--benchmark-json", "a Google Benchmark", render_google_benchmark},
    {"--junit", "a JUnit XML", render_junit}, {"--html", "an HTML", render_html},
    {"--json", "a JSON", render_json},
};

constexpr int interrupted_status = 130;

void refuse_to_overwrite_work(const std::string& option, const fs::path& path) {
    const std::string extension = ascii_lower(path.extension().native());
    if (!is_file(path) || contains(split_words(".json .xml .html .csv"), extension)) return;
    if (contains(split_words(".in .ans .h .hpp .yaml .toml .db .zip .kpp"), extension) ||
        Languages::built_in().for_file(path))
        throw Error("refusing to replace this file with a report",
                    "give " + option + " a file of its own, such as report." + option.substr(2), path);
}

void settle_status(Report& report) {
    const auto is_error = [](const Diagnostic& each) { return each.severity == Severity::error; };
    if (report.exit_status != interrupted_status &&
        std::any_of(report.diagnostics.begin(), report.diagnostics.end(), is_error))
        report.exit_status = 2;
}

}  // namespace

Options report_options(const Strings& wanted) {
    Options options;
    for (const Format& format : formats)
        if (contains(wanted, format.option + 2))
            options.push_back(
                {format.option, "FILE", std::string("Also write ") + format.title + " report; - is standard output"});
    return options;
}

Arguments salvage_report_options(const Strings& words) {
    Arguments arguments;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (words[i] == "--json" && i + 1 < words.size() && !words[i + 1].starts_with("--"))
            arguments.set("--json", {words[i + 1]});
        if (words[i].starts_with("--json=")) arguments.set("--json", {words[i].substr(7)});
    }
    return arguments;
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

Strings report_paths(const Arguments& arguments) {
    Strings paths;
    for (const Format& format : formats) append(paths, arguments.all(format.option));
    return paths;
}

bool standard_output_is_taken(const Arguments& arguments) {
    return contains(report_paths(arguments), "-");
}

void publish(Report& report, const Arguments& arguments) {
    settle_status(report);
    const int screen = standard_output_is_taken(arguments) ? STDERR_FILENO : STDOUT_FILENO;
    record_failures(report, [&] { print(screen, render_terminal(report, style_of(screen))); });
    for (const Format& format : formats) {
        if (!arguments.has(format.option)) continue;
        record_failures(report, [&] {
            const std::string path = arguments.text(format.option), text = format.render(report);
            refuse_to_overwrite_work(format.option, path);
            path == "-" ? print(STDOUT_FILENO, text) : write_file_atomically(path, text);
        });
    }
    record_failures(report,
                    [&] { print(STDERR_FILENO, render_diagnostics(report.diagnostics, style_of(STDERR_FILENO))); });
}

}  // namespace gavel
