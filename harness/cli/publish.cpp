#include "cli/publish.hpp"

#include <unistd.h>

#include "base/files.hpp"
#include "cli/failures.hpp"
#include "cli/terminal.hpp"
#include "formats/test_names.hpp"
#include "report/renderers.hpp"
#include "toolchain/language.hpp"

namespace gavel {
namespace {

bool has_input_beside(const fs::path& path, const TestFileName& answer) {
    for (const fs::path& other : list_folder(path.parent_path()))
        if (const auto name = read_test_file_name(other.filename().native());
            name && name->role == TestRole::input && name->key == answer.key)
            return true;
    return false;
}

/// A report's option that lacks its value takes the next word, which may be the user's work.
void refuse_to_overwrite_work(const std::string& option, const fs::path& path) {
    const std::string extension = ascii_lower(path.extension().native());
    if (!is_file(path) || contains(split_words(".json .xml .html .csv"), extension)) return;
    const auto test_file = read_test_file_name(path.filename().native());
    // A script may well keep its report as result.out, with no input beside it.
    const bool is_test =
        test_file && test_file->certain && (test_file->role == TestRole::input || has_input_beside(path, *test_file));
    if (is_test || contains(split_words(".in .ans .h .hpp .yaml .toml .db .zip .kpp"), extension) ||
        Languages::built_in().for_file(path))
        throw Error("refusing to replace this file with a report",
                    "give " + option + " a file of its own, such as report." + option.substr(2), path);
}

}  // namespace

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

void publish(Report& report, const Arguments& arguments) {
    settle_status(report);
    const int screen = standard_output_is_taken(arguments) ? STDERR_FILENO : STDOUT_FILENO;
    record_failures(report, [&] { print(screen, render_terminal(report, style_of(screen))); });
    for (const ReportFormat& format : report_formats) {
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
