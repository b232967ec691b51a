#include "toolchain/java_names.hpp"

#include <algorithm>

#include "base/text.hpp"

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
            const std::size_t length = std::find_if_not(text.begin(), text.end(), is_name_part) - text.begin();
            text.remove_prefix(tokens.emplace_back(text.substr(0, std::max<std::size_t>(length, 1))).size());
        }
    }
    return tokens;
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

}  // namespace gavel
