#include "cli/publish.hpp"

#include <unistd.h>

#include "base/files.hpp"
#include "cli/terminal.hpp"
#include "report/renderers.hpp"

namespace gavel {

Options report_options(const std::string& command) {
    Options options;
    for (const ReportFormat& format : report_formats)
        if (format.commands.empty() || contains(split_words(format.commands), command))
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

Strings report_paths(const Arguments& arguments) {
    Strings paths;
    for (const ReportFormat& format : report_formats) append(paths, arguments.all(format.option));
    return paths;
}

bool standard_output_is_taken(const Arguments& arguments) {
    return contains(report_paths(arguments), "-");
}

void check_report_paths(Arguments& arguments) {
    std::map<fs::path, std::string> options_by_path;
    Diagnostics faults;
    for (const ReportFormat& format : report_formats) {
        if (!arguments.has(format.option)) continue;
        const std::string path = arguments.text(format.option);
        try {
            if (path != "-") {
                require_writable(path);
                refuse_to_overwrite_work(format.option, path);
                if (arguments.has("--roster") && fs::weakly_canonical(full_path(path)) ==
                                                     fs::weakly_canonical(full_path(arguments.text("--roster"))))
                    throw RequestError("refusing to replace the roster with a report",
                                       "give the report a file of its own", path);
            }
            const auto [first, is_new] = options_by_path.try_emplace(
                path == "-" || fs::is_other(path) ? fs::path(path) : fs::weakly_canonical(full_path(path)),
                format.option);
            if (!is_new && path != "/dev/null") {
                // Only JSON can tell of the mistake, and it comes last.
                arguments.remove(first->second);
                if (format.render != render_json) arguments.remove(format.option);
                faults.push_back({fmt::format("{} and {} would both be written here", first->second, format.option),
                                  "give each report a file of its own", path});
            }
        } catch (const Error& error) {
            arguments.remove(format.option);
            append(faults, error.faults());
        }
    }
    if (!faults.empty()) throw Error(Blame::request, faults);
}

void publish(Report& report, const Arguments& arguments) {
    if (report.interrupted) report.diagnostics.push_back({"interrupted"});
    const bool prints_a_product = report.command == "run" || report.command == "bundle";
    const int screen = prints_a_product || standard_output_is_taken(arguments) ? STDERR_FILENO : STDOUT_FILENO;
    record_errors(report, [&] { print(screen, render_terminal(report, style_of(screen))); });
    for (const ReportFormat& format : report_formats) {
        if (!arguments.has(format.option)) continue;
        record_errors(report, [&] {
            const std::string path = arguments.text(format.option);
            if (!has_findings(report) && format.render != render_json && is_file(path))
                return report.diagnostics.push_back(
                    warning("nothing was judged, so this earlier report is left as it was", "", path));
            const std::string text = format.render(report);
            refuse_to_overwrite_work(format.option, path);
            path == "-" ? print(STDOUT_FILENO, text) : write_file_atomically(path, text);
        });
    }
    record_errors(report,
                  [&] { print(STDERR_FILENO, render_diagnostics(report.diagnostics, style_of(STDERR_FILENO))); });
}

}  // namespace gavel
