// Finds what a program reads by the look of its lines. A wrong finding only makes another format likelier.

#include "infer/phrase.hpp"
#include "infer/statement.hpp"

namespace gavel {
namespace {

/// The count of the last loop in the text, if that is a plain one.
std::optional<Term> loop_count(const std::string& text) {
    static const std::string name = "([A-Za-z_][A-Za-z0-9_]*( *- *1)?)";
    const auto loop = find_phrase("range\\( *" + name + " *\\)|= *0 *; *[a-z_]+ *< *" + name +
                                      " *;|= *1 *; *[a-z_]+ *<= *" + name + " *;|while *\\( *" + name + " *--",
                                  text);
    for (std::size_t group = 1; loop && group < loop->groups.size(); group += 2) {
        std::size_t at = 0;
        if (!loop->groups[group].empty()) return read_term(formula_tokens(loop->groups[group]), at);
    }
    return std::nullopt;
}

void add_names(const std::string& list, const std::string& source, const std::optional<Term>& count,
               std::vector<Mention>& mentions) {
    for (const PhraseMatch& target :
         find_phrases("([A-Za-z][A-Za-z0-9]*)[A-Za-z0-9_.]* *(\\[[^]]*\\])?[][a-z.]*", list)) {
        const std::string& name = target.groups[1];
        const bool is_element = !target.groups[2].empty();
        const bool is_word =
            contains_any(source, {"string " + name + ";", "string " + name + ",", "char " + name + "["});
        mentions.push_back({.symbol = {name, is_element ? "i" : ""},
                            .length = is_element ? count : std::nullopt,
                            .rows = count,
                            .is_word = is_word});
    }
}

}  // namespace

std::vector<Mention> mentions_in_code(std::string_view source) {
    constexpr std::size_t most_mentions = 50, longest_line = 300, most_bytes = 100'000;
    const std::string text(source.substr(0, most_bytes));
    std::vector<Mention> mentions;
    std::string previous;
    for (const std::string& line : split_lines(text)) {
        if (line.size() > longest_line || mentions.size() > most_mentions) continue;
        const std::string context = std::exchange(previous, line) + " " + line;
        if (contains(line, "cin")) {
            for (const PhraseMatch& read : find_phrases("cin *>>([^;]*)", line))
                add_names(read.groups[1], text, loop_count(context), mentions);
        } else if (const auto scan =
                       contains(line, "scanf") ? find_phrase("scanf *\\( *\"[^\"]*\" *,([^;]*)", line) : std::nullopt) {
            add_names(scan->groups[1], text, loop_count(context), mentions);
        } else if (const auto read = contains_any(line, {"input(", "readline("})
                                         ? find_phrase("^[ \t]*\\[?\\(?([A-Za-z0-9_, ]+)\\)?\\]? *=([^=].*)", line)
                                         : std::nullopt) {
            const std::size_t first = mentions.size();
            add_names(read->groups[1], "", loop_count(context), mentions);
            if (mentions.size() != first + 1) continue;
            const bool is_list = contains(read->groups[2], "split(");
            mentions.back().symbol.subscript = is_list ? "i" : "";
            mentions.back().is_word = !is_list &&
                                      !contains_any(text, {"int(" + mentions.back().symbol.base + ")", "eval("}) &&
                                      !contains_any(read->groups[2], {"int", "float"});
        }
    }
    return mentions;
}

}  // namespace gavel
