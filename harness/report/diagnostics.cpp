#include "report/paint.hpp"
#include "report/renderers.hpp"

namespace gavel {
namespace {

std::string place_of(const Diagnostic& diagnostic) {
    if (diagnostic.file.empty()) return {};
    return printable_line(diagnostic.file) + (diagnostic.line > 0 ? ":" + std::to_string(diagnostic.line) : "") + ":";
}

}  // namespace

std::string render_diagnostics(const Diagnostics& diagnostics, const Style& style) {
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics) {
        text += diagnostic.severity == Severity::error ? paint("error:", Tone::bad, style)
                                                       : paint("warning:", Tone::caution, style);
        if (!diagnostic.file.empty()) text += " " + paint(place_of(diagnostic), Tone::strong, style);
        text += " " + join(printable_lines(diagnostic.message), "\n    ") + '\n';
        if (diagnostic.help.empty()) continue;
        text += "  " + paint("help:", Tone::accent, style) + " " +
                join(printable_lines(diagnostic.help), "\n        ") + '\n';
    }
    return text;
}

}  // namespace gavel
