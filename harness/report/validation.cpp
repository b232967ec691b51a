#include <fmt/core.h>

#include "report/evidence.hpp"
#include "report/sections.hpp"

namespace gavel {

std::string render_validation(const std::vector<InputCheck>& checks, const Style& style) {
    std::string text;
    std::size_t legal = 0;
    for (const auto& [path, rejection] : checks) {
        legal += !rejection;
        if (rejection)
            text += fmt::format(
                "{} {}{}\n{}", paint("✗", Tone::bad, style), paint(printable_line(path), Tone::strong, style),
                rejection->line ? fmt::format(":{}", rejection->line) : "", render_message(rejection->message, style));
    }
    const bool all = legal == checks.size();
    return text +
           paint(fmt::format("{} {} of {} legal", all ? "✓" : "✗", legal, count_of(checks.size(), "input")),
                 all ? Tone::good : Tone::bad, style) +
           '\n';
}

}  // namespace gavel
