#include "infer/markup.hpp"

#include <gumbo.h>
#include <memory>

namespace gavel {
namespace {

/// What an element puts before and after its content. Null if the content is left out.
struct Wrapping {
    const char* before;
    const char* after;
};

Wrapping wrapping_of(const GumboElement& element) {
    const GumboAttribute* attribute = gumbo_get_attribute(&element.attributes, "class");
    const Strings classes = split_words(attribute ? attribute->value : "");
    const GumboAttribute* type = gumbo_get_attribute(&element.attributes, "type");
    // A saved page has each formula several times: as it is shown, and as TeX.
    if (element.tag == GUMBO_TAG_SCRIPT)
        return type && contains(type->value, "math/tex") ? Wrapping{"\x01", "\x02"} : Wrapping{};
    for (const char* shown :
         {"MathJax", "MathJax_Preview", "MathJax_Display", "katex-html", "lang-ja", "sample-tests"}) {
        if (contains(classes, shown)) return {};
    }
    if (contains(classes, "section-title")) return {"\n\n\x03", "\n\n"};
    if (contains(classes, "tex-span") || contains(classes, "math") || contains(classes, "katex-mathml"))
        return {"\x01", "\x02"};
    if (contains(classes, "tex-font-style-tt")) return {"`", "`"};
    if (element.tag >= GUMBO_TAG_H1 && element.tag <= GUMBO_TAG_H6) return {"\n\n\x03", "\n\n"};
    switch (element.tag) {
        case GUMBO_TAG_STYLE:
        case GUMBO_TAG_HEAD:
        case GUMBO_TAG_NAV:
            return {};
        case GUMBO_TAG_SUP:
            return {"^{", "}"};
        case GUMBO_TAG_SUB:
            return {"_{", "}"};
        case GUMBO_TAG_VAR:
            return {"\x01", "\x02"};
        case GUMBO_TAG_CODE:
        case GUMBO_TAG_TT:
            return {"`", "`"};
        case GUMBO_TAG_TD:
        case GUMBO_TAG_TH:
            return {" ", " "};
        case GUMBO_TAG_LI:
            return {"\n\n- ", "\n\n"};
        case GUMBO_TAG_P:
        case GUMBO_TAG_DIV:
        case GUMBO_TAG_BR:
        case GUMBO_TAG_PRE:
        case GUMBO_TAG_TR:
        case GUMBO_TAG_SECTION:
            return {"\n\n", "\n\n"};
        default:
            return {"", ""};
    }
}

void add_html_text(const GumboNode& node, bool keeps_lines, int depth, std::string& text) {
    constexpr int most_depth = 200;
    if (node.type == GUMBO_NODE_TEXT || node.type == GUMBO_NODE_WHITESPACE)
        text += replace_all(node.v.text.text, "\n", keeps_lines ? "\n\n" : " ");
    if (node.type != GUMBO_NODE_ELEMENT || depth > most_depth) return;
    const GumboElement& element = node.v.element;
    const auto [before, after] = wrapping_of(element);
    // Of MathML, only the TeX annotation is wanted.
    const std::string_view tag(element.original_tag.data ? element.original_tag.data : "", element.original_tag.length);
    if (!before || tag.starts_with("<mrow")) return;
    text += before;
    for (unsigned i = 0; i < element.children.length; ++i) {
        add_html_text(*static_cast<const GumboNode*>(element.children.data[i]),
                      keeps_lines || element.tag == GUMBO_TAG_PRE, depth + 1, text);
    }
    text += after;
}

std::string html_text(std::string_view source) {
    GumboOptions options = kGumboDefaultOptions;
    options.max_errors = 0;
    const auto destroy = [&](GumboOutput* output) { gumbo_destroy_output(&options, output); };
    const std::unique_ptr<GumboOutput, decltype(destroy)> page(
        gumbo_parse_with_options(&options, source.data(), source.size()), destroy);
    std::string text;
    add_html_text(*page->root, false, 0, text);
    return text;
}

bool is_html(std::string_view source) {
    return contains_any(ascii_lower(source), {"</p>", "</div>", "</html>", "</li>", "</h2>", "</h3>", "<p>"});
}

bool is_letter(char c) {
    return ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z';
}

/// Turns TeX's commands into plain text. They are taken anywhere, since pasted text has them without dollars.
class TexReader {
public:
    TexReader(std::string_view source, int depth) : rest_(source), depth_(depth) {}

    std::string run() {
        while (!rest_.empty()) {
            const char c = take();
            if (c == '\\') {
                command();
            } else if (c == '$') {
                while (rest_.starts_with('$') && !(is_in_math_ && dollars_left_ == 0)) {
                    take();
                    dollars_left_ += is_in_math_ ? -1 : 1;
                }
                set_math(!is_in_math_);
            } else {
                text_ += c;
            }
        }
        return text_;
    }

private:
    char take() {
        const char c = rest_.front();
        rest_.remove_prefix(1);
        return c;
    }

    void set_math(bool is_in_math) {
        is_in_math_ = is_in_math;
        if (!is_in_math) dollars_left_ = 0;
        text_ += is_in_math ? math_start : math_end;
    }

    std::string argument() {
        constexpr int most_depth = 20;
        rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
        if (!rest_.starts_with('{')) return rest_.empty() ? "" : std::string(1, take());
        std::size_t end = 1;
        for (int open = 1; end < rest_.size() && (open += (rest_[end] == '{') - (rest_[end] == '}')) > 0;) ++end;
        const std::string_view inner = rest_.substr(1, end - 1);
        rest_.remove_prefix(std::min(end + 1, rest_.size()));
        return depth_ < most_depth ? TexReader(inner, depth_ + 1).run() : "";
    }

    void escaped(char c) {
        if (c == '(' || c == '[' || c == ')' || c == ']') return set_math(c == '(' || c == '[');
        const std::size_t spaces = std::min(rest_.find_first_not_of(' '), rest_.size());
        // After a space, only a group of three digits goes on with the number.
        const std::size_t digits = std::min(rest_.find_first_not_of("0123456789", spaces), rest_.size()) - spaces;
        const bool splits_number = !text_.empty() && is_digit(text_.back()) && (spaces == 0 ? digits > 0 : digits == 3);
        if (c == '\\')
            text_ += "\n\n";
        else if (c != ',' && c != ';' && c != ' ' && c != '!' && c != ':')
            text_ += c;
        else if (splits_number)
            rest_.remove_prefix(spaces);
        else
            text_ += ' ';
    }

    void command() {
        std::string name;
        while (!rest_.empty() && is_letter(rest_.front())) name += take();
        if (name.empty()) return rest_.empty() ? void() : escaped(take());
        if (rest_.starts_with('*')) take();
        static const std::map<std::string, std::string> signs{{"le", "<="},
                                                              {"leq", "<="},
                                                              {"leqslant", "<="},
                                                              {"leqq", "<="},
                                                              {"ge", ">="},
                                                              {"geq", ">="},
                                                              {"geqslant", ">="},
                                                              {"geqq", ">="},
                                                              {"lt", "<"},
                                                              {"gt", ">"},
                                                              {"ne", "!="},
                                                              {"neq", "!="},
                                                              {"not", "!"},
                                                              {"bmod", "mod"},
                                                              {"cdot", "*"},
                                                              {"times", "*"},
                                                              {"ldots", "..."},
                                                              {"cdots", "..."},
                                                              {"dots", "..."},
                                                              {"vdots", "..."},
                                                              {"dotsc", "..."},
                                                              {"ddots", "..."},
                                                              {"ell", "l"},
                                                              {"lvert", "|"},
                                                              {"rvert", "|"},
                                                              {"vert", "|"},
                                                              {"mid", "|"},
                                                              {"lbrace", "{"},
                                                              {"rbrace", "}"},
                                                              {"item", "\n\n- "},
                                                              {"lfloor", "("},
                                                              {"rfloor", ")"},
                                                              {"left", ""},
                                                              {"right", ""},
                                                              {"quad", ""},
                                                              {"qquad", ""},

                                                              {"enspace", ""},
                                                              {"displaystyle", ""},
                                                              {"limits", ""},
                                                              {"noindent", ""},
                                                              {"tt", ""},
                                                              {"rm", ""},
                                                              {"bf", ""},
                                                              {"Input", "\n\n\x03Input\n\n"},
                                                              {"InputFile", "\n\n\x03Input\n\n"},
                                                              {"Output", "\n\n\x03Output\n\n"},
                                                              {"OutputFile", "\n\n\x03Output\n\n"}};
        if (const auto sign = signs.find(name); sign != signs.end()) {
            text_ += name == "ell" || name == "not" ? sign->second : " " + sign->second + " ";
        } else if (name.ends_with("thinspace")) {
            // It may group the digits of one number.
            while (text_.ends_with(' ')) text_.pop_back();
            escaped(',');
        } else if (name.ends_with("section") || name == "paragraph") {
            text_ += "\n\n\x03" + argument() + "\n\n";
        } else if (name == "begin" || name == "end") {
            const std::string environment = argument();
            text_ += name == "begin" && (environment == "Input" || environment == "Output")
                         ? "\n\n\x03" + environment + "\n\n"
                         : "\n\n";
        } else if (name.ends_with("frac")) {
            const std::string numerator = argument();
            text_ += "(" + numerator + ")/(" + argument() + ")";
        } else if (name == "texttt" || name == "mathtt") {
            // One pair of quotes is enough.
            const std::size_t quotes = text_.size() - (text_.find_last_not_of("`'\"") + 1);
            const std::string inner = argument();
            const bool is_quoted = quotes > 0 && rest_.find_first_not_of("'\"") >= quotes && rest_.size() >= quotes;
            if (is_quoted) text_.resize(text_.size() - quotes);
            if (is_quoted) rest_.remove_prefix(quotes);
            text_ += "`" + inner + "`";
        } else if (name.starts_with("text") || name.starts_with("math") || name == "emph" || name == "operatorname") {
            text_ += argument();
        } else if (contains({"footnote", "hspace", "vspace", "label", "includegraphics", "url"}, name)) {
            argument();
        } else if (is_in_math_ && !contains({"sum", "min", "max", "in", "mod", "alpha", "beta", "gamma", "delta",
                                             "lambda", "mu", "sigma", "theta"},
                                            name)) {
            // Outside the formula it is a word, and so is not taken for a name.
            text_ += math_end + (" " + name + " ") + math_start;
        } else {
            text_ += " " + name + (name == "sum" ? "" : " ");
        }
    }

    std::string_view rest_;
    int depth_;
    std::string text_;
    bool is_in_math_ = false;
    /// How many more than one opened the formula.
    int dollars_left_ = 0;
};

std::string with_ascii_signs(std::string text) {
    static const std::pair<const char*, const char*> signs[] = {
        {"≤", "<="},
        {"≦", "<="},
        {"⩽", "<="},
        {"≥", ">="},
        {"≧", ">="},
        {"⩾", ">="},
        {"≠", "!="},
        {"＜", "<"},
        {"⋅", "*"},
        {"·", "*"},
        {"∙", "*"},
        {"×", "*"},
        {"−", "-"},
        {"–", "-"},
        {"—", " -- "},
        {"…", "..."},
        {"⋯", "..."},
        {"⋮", "..."},
        {"∣", "|"},
        {"∑", " sum "},
        {"∈", " in "},
        {"“", "\""},
        {"”", "\""},
        {"«", "\""},
        {"»", "\""},
        {"‘", "'"},
        {"’", "'"},
        {"（", "("},
        {"）", ")"},
        {"，", ","},
        {"、", ","},
        {"。", ". "},
        {"．", ". "},
        {"•", "- "},
        {"\u00a0", " "},
        {"\u2009", " "},
        {"\u202f", " "},
        {"\u2003", " "},
        {"\u2002", " "},
        {"\u3000", " "},
        {"\u200b", ""},
        {"\t", " "},
        {"```", "\n\n"},
        {"~~~", "\n\n"},
        {"``", "\""},
        {"''", "\""},
        {"{,}", ""},
        {"~", " "},
        {"**", ""},
        // Cyrillic letters that stand in for Latin ones in quotes.
        {"`С`", "`C`"},
        {"\"С\"", "\"C\""}};
    for (const auto& [sign, ascii] : signs) text = replace_all(text, sign, ascii);
    const Strings raised{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"},
        lowered{"₀", "₁", "₂", "₃", "₄", "₅", "₆", "₇", "₈", "₉"};
    for (int digit = 0; digit < 10; ++digit) {
        text = replace_all(text, raised[digit], "^{" + std::to_string(digit) + "\x04");
        text = replace_all(text, lowered[digit], "_{" + std::to_string(digit) + "\x04");
    }
    text = replace_all(replace_all(text, "ᵢ", "_{i}"), "ₙ", "_{n}");
    return replace_all(replace_all(replace_all(text, "\x04^{", ""), "\x04_{", ""), "\x04", "}");
}

/// A wrapped paragraph has a word or two of prose in each line.
bool has_prose(std::string_view line) {
    int run = 0;
    for (const char c : line) {
        run = c >= 'a' && c <= 'z' ? run + 1 : 0;
        if (run == 3) return true;
    }
    return false;
}

bool starts_block(std::string_view line) {
    return line.empty() || line.starts_with("- ") || line.starts_with("* ") || line.starts_with('#') ||
           line.front() == heading_mark;
}

/// Joins the lines of each paragraph.
std::string unwrapped(const std::string& text) {
    constexpr std::size_t shortest_wrapped_line = 35;
    std::string joined;
    std::string_view previous;
    int open_brackets = 0;
    const Strings lines = split(text, '\n');
    for (const std::string& whole : lines) {
        const std::string_view line = trim(whole);
        const bool is_next_form = previous.ends_with(';') && !line.empty() && is_digit(line.front());
        const bool goes_on = !previous.empty() && !starts_block(line) && !is_next_form && !previous.starts_with('#') &&
                             (open_brackets > 0 ||
                              (has_prose(previous) && previous.size() >= shortest_wrapped_line &&
                               !previous.ends_with(':') && !previous.ends_with('.') && !is_digit(previous.back())) ||
                              (has_prose(line) && has_prose(previous) && line.front() >= 'a' && line.front() <= 'z') ||
                              previous.ends_with(','));
        if (!goes_on) open_brackets = 0;
        open_brackets += std::ranges::count(line, '(') - std::ranges::count(line, ')') +
                         std::ranges::count(line, math_start) - std::ranges::count(line, math_end);
        if (!line.empty()) joined.append(joined.empty() ? "" : goes_on ? " " : "\n").append(line);
        previous = line;
    }
    return joined;
}

std::string without_tex_comments(std::string_view source) {
    std::string kept;
    for (const std::string& line : split(source, '\n')) {
        std::size_t at = line.find('%');
        while (at != std::string::npos && at > 0 && line[at - 1] == '\\') at = line.find('%', at + 1);
        if (at != 0) kept += line.substr(0, at) + '\n';
    }
    return kept;
}

/// Each line of a fenced block stands alone.
std::string with_fenced_lines_apart(std::string_view source) {
    std::string text;
    bool is_fenced = false;
    for (const std::string& line : split(source, '\n')) {
        is_fenced ^= trim(line).starts_with("```") || trim(line).starts_with("~~~");
        text += trim(line).starts_with("```") ? "\n\n" : line + (is_fenced ? "\n\n" : "\n");
    }
    return text;
}

}  // namespace

std::string plain_statement(std::string_view source) {
    std::string text(source);
    std::erase_if(text, [](char c) { return c >= 0 && c < ' ' && c != '\n' && c != '\t'; });
    if (is_html(text)) {
        text = html_text(text);
    } else {
        text =
            contains_any(text, {"\\section", "\\begin{"}) ? without_tex_comments(text) : with_fenced_lines_apart(text);
    }
    return unwrapped(with_ascii_signs(TexReader(text, 0).run()));
}

}  // namespace gavel
