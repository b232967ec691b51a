#include "toolchain/source_outline.hpp"

#include <algorithm>

namespace gavel {
namespace {

bool is_name_part(unsigned char c) {
    return std::isalnum(c) || c == '_' || c == '$' || c == '.' || c >= 0x80;
}

/// Names and punctuation, without comments and literals.
Strings tokens_of(std::string_view text) {
    Strings tokens;
    const auto skip_past = [&](std::string_view end, std::size_t from, bool escapes) {
        while (from < text.size() && !text.substr(from).starts_with(end)) from += escapes && text[from] == '\\' ? 2 : 1;
        text.remove_prefix(std::min(text.size(), from + end.size()));
    };
    while (!(text = trim(text)).empty()) {
        if (text.starts_with("//") || text.starts_with("/*")) {
            skip_past(text[1] == '/' ? "\n" : "*/", 2, false);
        } else if (text[0] == '"' || text[0] == '\'') {
            const std::string_view quote = text.substr(0, text.starts_with(R"(""")") ? 3 : 1);
            skip_past(quote, quote.size(), true);
        } else {
            const std::size_t length = std::ranges::find_if_not(text, is_name_part) - text.begin();
            text.remove_prefix(tokens.emplace_back(text.substr(0, std::max<std::size_t>(length, 1))).size());
        }
    }
    return tokens;
}

bool defines_function(std::string_view source, std::string_view name) {
    for (std::size_t at = 0; (at = source.find(name, at + 1)) != std::string_view::npos;)
        if (is_ascii_space(source[at - 1]) && trim(source.substr(at + name.size())).starts_with('(')) return true;
    return false;
}

/// A module may compute tables as it is loaded, but a program prints something, itself or through its own functions.
bool is_python_program(std::string_view source) {
    const Strings printing{"print(", "print (", "stdout", "os.write(", "open(1"};
    if (!contains_any(source, printing) && !contains(source, ".write(")) return false;
    Strings calls = printing;
    std::string top_level;
    bool in_definition = false;
    for (const std::string& line : split_lines(source)) {
        if (trim(line).empty() || trim(line).starts_with('#')) continue;
        const bool defines = line.starts_with("def ") || line.starts_with("class ");
        if (!is_ascii_space(line[0]))
            in_definition = defines || line.starts_with('@') || (in_definition && line[0] == ')');
        if (defines) {
            const std::string name = split_words(line.substr(0, line.find_first_of("(:"))).back();
            append(calls, {" " + name + "(", "(" + name + "(", "[" + name + "(", "*" + name + "(", "=" + name});
        }
        // Such as `write = sys.stdout.write`, which prints nothing yet.
        const bool is_alias = contains(line, "=") && !contains(line, "(");
        if (!in_definition && !is_alias && !line.starts_with("import ") && !line.starts_with("from "))
            top_level += " " + line;
    }
    return contains_any(top_level, calls) || contains(top_level, "__main__");
}

/// The words on the lines that import, among which are the names of the source's modules.
std::set<std::string> words_near_imports(std::string_view source) {
    std::set<std::string> names;
    for (std::string& line : split_lines(source)) {
        if (!contains_any(line, {"import", "require"})) continue;
        std::ranges::replace_if(
            line, [](char c) { return c == '.' || (c != '-' && !is_name_part(c)); }, ' ');
        for (std::string& word : split_words(line)) names.insert(std::move(word));
    }
    return names;
}

void add_declarations(const Strings& tokens, SourceOutline& outline) {
    const Strings type_words = split_words("class interface enum record struct object type typealias");
    const Strings member_words = split_words("fun func val var const");
    // One entry for each open brace. That of a namespace hides nothing.
    std::vector<bool> hides;
    bool opens_namespace = false;
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        const std::string &token = tokens[i], &next = tokens[i + 1];
        const bool is_top = std::ranges::count(hides, true) == 0;
        if (token == "{") hides.push_back(!std::exchange(opens_namespace, false));
        if (token == "}" && !hides.empty()) hides.pop_back();
        if (token == "namespace" || token == ";") opens_namespace = token == "namespace";
        if (token == "package" && is_top) outline.package = next;
        outline.extends_others |= (token == "func" && is_top && (next == "init" || next == "(")) ||
                                  (token == "(" && next == "this" && i + 2 < tokens.size() &&
                                   is_name_part(tokens[i + 2][0]) && tokens[i + 2] != "instanceof");
        if (token == "using" && is_top) append(outline.imports, {next, next.substr(next.find('.') + 1)});
        if (token == "import" && is_top)
            outline.imports.push_back(next == "static" && i + 2 < tokens.size() ? tokens[i + 2] : next);
        for (const std::string& part : split(token, '.')) outline.mentioned_names.insert(part);
        if (token == "new") outline.used_types.insert(next);
        if (contains(token, ".")) outline.used_types.insert(token.substr(0, token.find('.')));
        const bool is_type = contains(type_words, token);
        if (!is_name_part(next[0]) || contains(type_words, next) ||
            !(is_type || (is_top && contains(member_words, token))))
            continue;
        const std::string name = next.substr(next.rfind('.') + 1);
        outline.declared_names.insert(name);
        if (is_top) outline.top_level_names.insert(name);
    }
}

bool is_pascal_unit(std::string_view source) {
    const Strings lines = split_lines(ascii_lower(source));
    return std::ranges::any_of(lines, [](const std::string& line) { return trim(line).starts_with("unit "); });
}

}  // namespace

JavaNames find_java_names(std::string_view source) {
    const Strings tokens = tokens_of(source), type_words{"class", "interface", "enum", "record"};
    JavaNames names;
    std::string package, declared;
    // One entry for each open brace: the name of its type, or nothing.
    Strings scopes;
    bool is_public = false;
    for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
        const std::string &token = tokens[i], &next = tokens[i + 1];
        if (token == "{") {
            scopes.push_back(std::exchange(declared, ""));
        } else if (token == "}" && !scopes.empty()) {
            scopes.pop_back();
        } else if (token == "package" && scopes.empty()) {
            package = next + ".";
        } else if (token == "public" && scopes.empty()) {
            is_public = true;
        } else if (contains(type_words, token) && is_name_part(next[0])) {
            declared = next;
            names.has_public_class |= is_public;
            if (std::exchange(is_public, false)) names.file_stem = next;
        } else if (token == "void" && next == "main" && tokens[i + 2] == "(" && !scopes.empty() &&
                   !contains(scopes, "")) {
            // Of several, the public class's wins, or else that of Main.
            if (names.main_class.empty() || join(scopes, "$") == names.file_stem)
                names.main_class = package + join(scopes, "$");
        }
    }
    return names;
}

SourceOutline outline_source(std::string_view source, std::string_view modules) {
    if (modules == "python")
        return {.is_program = is_python_program(source), .imported_names = words_near_imports(source)};
    if (modules == "javascript")
        return {.is_program = !contains_any(source, {"exports", "export "}) || contains(source, "require.main"),
                .imported_names = words_near_imports(source)};
    if (modules == "pascal") return {!is_pascal_unit(source)};
    SourceOutline outline{defines_function(source, "main")};
    if (modules != "names") return outline;
    outline.is_program |= defines_function(source, "Main");
    add_declarations(tokens_of(source), outline);
    return outline;
}

}  // namespace gavel
