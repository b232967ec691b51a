#include "report/excerpt.hpp"
#include "report/html_data.hpp"
#include "report/paint.hpp"

namespace gavel {
namespace {

constexpr std::size_t longest_text = 4000;

std::string visible(std::string_view bytes) {
    Strings lines;
    for (const std::string& line : split(bytes, '\n')) lines.push_back(printable_line(line));
    return join(lines, "\n");
}

std::string end_of_text(std::string_view bytes) {
    if (bytes.size() <= longest_text) return visible(bytes);
    return "…" + visible(bytes.substr(start_of_character(bytes, bytes.size() - longest_text)));
}

}  // namespace

std::string embedded_json(const Value& value) {
    return replace_all(to_json(value), "<", "\\u003c");
}

std::string page_text(std::string_view bytes) {
    const std::size_t end = start_of_character(bytes, longest_text);
    return visible(bytes.substr(0, end)) + (end < bytes.size() ? "…" : "");
}

Value page_excerpt(const Excerpt& excerpt) {
    const std::string_view text = excerpt.text;
    const std::size_t mark = start_of_character(text, excerpt.mark.value_or(text.size()));
    Value value = Value::map({{"text", visible(text.substr(0, mark))}, {"line", excerpt.first_line}});
    if (excerpt.mark) value.set("from_mark", visible(text.substr(mark)));
    if (excerpt.cut_before) value.set("cut_before", true);
    if (excerpt.cut_after) value.set("cut_after", true);
    return value;
}

Value page_evidence(const Evidence& evidence) {
    Value value = Value::map();
    if (!evidence.interactive) {
        value.set("output", page_excerpt(evidence.output));
        if (evidence.answer) value.set("answer", page_excerpt(*evidence.answer));
    }
    if (!evidence.errors.empty()) value.set("errors", end_of_text(evidence.errors));
    if (!evidence.dialogue.empty()) value.set("dialogue", end_of_text(evidence.dialogue));
    if (!evidence.hint.empty()) value.set("hint", page_text(evidence.hint));
    return value;
}

}  // namespace gavel
