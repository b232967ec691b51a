#include "spec/scanner.hpp"

#include "base/display.hpp"
#include "spec/syntax.hpp"

namespace gavel {
namespace {

constexpr std::size_t shown_each_side = 32;

bool is_name_start(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

std::string shown(std::string_view text) {
    return printable(replace_all(replace_all(text, "\t", " "), "\r", " "));
}

}  // namespace

Error spec_error(std::string_view text, std::size_t offset, const std::string& message, const std::string& remedy,
                 const Location& file, int line) {
    const std::string_view earlier = text.substr(0, offset);
    const std::string_view before = earlier.substr(earlier.rfind('\n') + 1);
    const std::string_view after = text.substr(offset, text.find('\n', offset) - offset);
    const int lines_before = static_cast<int>(std::ranges::count(earlier, '\n'));
    const std::string left =
        before.size() > shown_each_side ? "…" + shown(before.substr(before.size() - shown_each_side)) : shown(before);
    const std::string right = shown(after.substr(0, shown_each_side)) + (after.size() > shown_each_side ? "…" : "");
    const std::string row = lines_before ? "line " + std::to_string(lines_before + 1) + ", " : "";
    return ProblemError("input spec, " + row + "column " + std::to_string(before.size() + 1) + ": " + message,
                        remedy + "\n" + left + right + "\n" + std::string(display_width(left), ' ') + "^", file,
                        line || file.empty() ? line : lines_before + 1);
}

bool SpecScanner::take(std::string_view symbol) {
    if (!rest().starts_with(symbol)) return false;
    offset_ += symbol.size();
    return true;
}

void SpecScanner::expect(std::string_view symbol, const std::string& remedy) {
    if (!take(symbol)) fail(offset_, "expected '" + std::string(symbol) + "', found " + found(), remedy);
}

bool SpecScanner::take_comma() {
    skip_spaces();
    if (!take(",")) return false;
    skip_spaces();
    return true;
}

void SpecScanner::expect_comma(const std::string& remedy) {
    if (!take_comma()) expect(",", remedy);
}

void SpecScanner::expect_close(const std::string& remedy) {
    skip_spaces();
    expect(")", remedy);
}

bool SpecScanner::take_call(std::string_view name) {
    if (!rest().starts_with(name) || peek(name.size()) != '(') return false;
    offset_ += name.size() + 1;
    skip_spaces();
    return true;
}

std::string SpecScanner::take_name() {
    std::string name;
    while (is_name_start(peek()) || (!name.empty() && is_digit(peek()))) name += next();
    check_length();
    return name;
}

std::string SpecScanner::take_quoted() {
    const std::size_t start = offset_;
    const char quote = next();
    std::string text;
    while (peek() != quote) {
        take("\\");
        if (at_end() || peek() == '\n') fail(start, "this quote is never closed", "add the closing quote");
        if (peek() < ' ' || peek() > '~')
            fail(offset_, "expected a character, found " + found(), "use visible ASCII characters");
        text += next();
        check_length();
    }
    next();
    return text;
}

void SpecScanner::skip_spaces() {
    while (peek() == ' ' || peek() == '\t' || peek() == '\r') ++offset_;
    check_length();
}

void SpecScanner::check_length() const {
    if (offset_ <= max_spec_bytes) return;
    fail(max_spec_bytes, "the spec is longer than the limit of " + count_of(max_spec_bytes, "byte"),
         "use arrays and repeat for what recurs");
}

std::string SpecScanner::found() const {
    if (at_end()) return "the end of the spec";
    if (peek() == '\n') return "the end of the line";
    if (is_ascii_space(peek())) return "a space";
    return "'" + cut_to_width(printable(split_words(rest().substr(0, 64)).front()), 16) + "'";
}

void SpecScanner::fail(std::size_t offset, const std::string& message, const std::string& remedy) const {
    throw spec_error(text_, offset, message, remedy, file_, line_);
}

}  // namespace gavel
