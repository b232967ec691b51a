#include "infer/sentences.hpp"

#include <set>

#include "infer/markup.hpp"

namespace gavel {
namespace {

using TokenKind = StatementToken::Kind;

constexpr std::size_t most_tokens_in_sentence = 400;

bool is_latin(char c) {
    return ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z';
}

std::optional<Section> section_of_heading(std::string_view line) {
    if (line.empty()) return std::nullopt;
    const bool is_marked = line.front() == heading_mark || line.front() == '#';
    std::string title = ascii_lower(line);
    std::erase_if(title,
                  [](char c) { return std::string_view("\x03#*:=【】[]").find(c) != std::string_view::npos && c > 0; });
    title = trim(title);
    static const std::pair<Section, Strings> titles[] = {
        {Section::input,
         {"input", "input format", "input specification", "input description", "the input", "input data", "입력",
          "入力", "输入", "输入格式", "Входные данные", "indata", "entrada", "entrée", "eingabe", "invoer", "wejście",
          "ingresso"}},
        {Section::constraints,
         {"constraints", "constraint", "limits", "input constraints", "制約", "제한", "数据范围", "Ограничения",
          "restricciones", "contraintes", "begränsningar"}},
        {Section::output,
         {"output", "output format", "output specification", "output description", "the output", "output data", "출력",
          "出力", "输出", "输出格式", "Выходные данные", "utdata", "salida", "sortie", "ausgabe", "uitvoer", "wyjście",
          "saída"}},
        {Section::story, {"problem statement", "statement", "problem", "description", "문제", "問題文"}}};
    for (const auto& [section, names] : titles) {
        if (contains(names, title)) return section;
    }
    const bool is_example =
        title.size() < 24 && !title.ends_with('.') &&
        contains_any(" " + title, {" example", " sample", " note", " scoring", "예제", "入力例", "Пример"});
    return is_marked || is_example ? std::optional(Section::other) : std::nullopt;
}

/// A page's header has "input" above such a line, and that is no heading.
bool names_a_stream(const std::string& line) {
    return contains({"standard input", "standard output", "stdin", "stdout", "input.txt", "output.txt"},
                    ascii_lower(line));
}

/// Cuts one line into tokens. Names come out as symbols, to be sorted out later.
class Lexer {
public:
    Lexer(std::string_view line, bool is_in_math) : text_(line), depth_(is_in_math) {}

    /// Each with the offset at which it ends.
    std::vector<std::pair<StatementToken, std::size_t>> run() {
        bool follows_space = true, follows_math_end = false;
        while (at_ < text_.size()) {
            const char c = text_[at_];
            if (c == ' ' || c == math_start || c == math_end) {
                depth_ = std::max(depth_ + (c == math_start) - (c == math_end), 0);
                follows_space |= c == ' ';
                follows_math_end |= c == math_end;
                ++at_;
                continue;
            }
            StatementToken token = next();
            token.is_in_math = depth_ > 0;
            token.follows_space = std::exchange(follows_space, false);
            token.follows_math_end = std::exchange(follows_math_end, false);
            tokens_.emplace_back(std::move(token), at_);
        }
        return std::move(tokens_);
    }

private:
    char peek(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }

    bool take(std::string_view sign) {
        if (!text_.substr(at_).starts_with(sign)) return false;
        at_ += sign.size();
        return true;
    }

    StatementToken next() {
        if (is_digit(peek())) return number();
        if (is_latin(peek())) return name();
        if (auto text = quoted()) return {TokenKind::quoted, *text};
        if (take("...") || take(". . .") || take("..")) return {TokenKind::ellipsis, "..."};
        for (const char* sign : {"->", "--"}) {
            if (take(sign)) return {TokenKind::sign, sign};
        }
        for (const char* sign : {"<=", ">=", "!=", "==", "<", ">", "="}) {
            if (take(sign)) return {TokenKind::relation, sign};
        }
        const std::size_t start = at_++;
        if ((text_[start] & 0x80) == 0) return {TokenKind::sign, std::string(1, text_[start])};
        while ((peek() & 0x80) != 0) ++at_;
        return {TokenKind::word, std::string(text_.substr(start, at_ - start))};
    }

    std::optional<std::string> quoted() {
        constexpr std::size_t longest = 60;
        const char opening = peek();
        const bool follows_word = at_ > 0 && (is_latin(text_[at_ - 1]) || text_[at_ - 1] == math_end);
        if ((opening != '"' && opening != '`' && opening != '\'') || (opening == '\'' && follows_word))
            return std::nullopt;
        // TeX closes a backtick with an apostrophe, and a typewriter font may lie inside any quotes.
        const bool is_doubled = peek(1) == '`';
        std::size_t end = text_.find_first_of(is_doubled       ? "`"
                                              : opening == '`' ? "`'"
                                                               : std::string(1, opening),
                                              at_ + 2 + is_doubled);
        if (end == std::string_view::npos || end - at_ > longest) return std::nullopt;
        std::string inner(text_.substr(at_ + 1 + is_doubled, end - at_ - 1 - is_doubled));
        std::erase_if(inner, [](char c) { return c == math_start || c == math_end; });
        at_ = end + 1;
        if (is_doubled && (peek() == opening || peek() == '\'' || peek() == '"')) ++at_;
        if (inner.size() == 3 && inner.back() == '\'') inner = inner.substr(1, 1);
        return inner;
    }

    bool is_relation_at(std::size_t offset) const {
        offset = text_.find_first_not_of(' ', offset);
        return offset != std::string_view::npos && (text_[offset] == '<' || text_[offset] == '>');
    }

    /// In "x<=100,100<=y" the comma is not one of thousands.
    bool take_thousands(std::string& digits) {
        if ((peek() != ',' && peek() != ' ') || !is_digit(peek(1)) || !is_digit(peek(2)) || !is_digit(peek(3)) ||
            is_digit(peek(4)))
            return false;
        const bool follows_relation = !tokens_.empty() && tokens_.back().first.kind == TokenKind::relation;
        if (follows_relation && is_relation_at(at_ + 4) && peek(1) != '0') return false;
        digits += text_.substr(at_ + 1, 3);
        at_ += 4;
        return true;
    }

    StatementToken number() {
        std::string digits;
        while (is_digit(peek())) digits += text_[at_++];
        for (const bool may_group = digits.size() <= 3 && digits != "0"; may_group && take_thousands(digits);) continue;
        if ((peek() == '.' || peek() == 'e') && is_digit(peek(1))) {
            do digits += text_[at_++];
            while (is_digit(peek()));
        }
        return {TokenKind::number, digits, std::min(std::strtold(digits.c_str(), nullptr), 1e4000L)};
    }

    std::string subscript() {
        const std::size_t mark = text_.find_first_not_of(' ', at_);
        if (mark == std::string_view::npos || text_[mark] != '_') return "";
        at_ = std::min(text_.find_first_not_of(' ', mark + 1), text_.size());
        const std::size_t start = at_;
        if (take("{")) {
            for (int open = 1; open > 0 && at_ < text_.size(); ++at_) open += (peek() == '{') - (peek() == '}');
        } else if (is_digit(peek())) {
            while (is_digit(peek()) && (depth_ == 0 || at_ == start)) ++at_;
        } else {
            while (is_latin(peek()) && (depth_ == 0 || at_ == start)) ++at_;
        }
        std::string inner(text_.substr(start, at_ - start));
        if (inner.starts_with('{')) inner = inner.substr(1, inner.size() - 1 - inner.ends_with('}'));
        std::erase_if(inner, [](char c) { return c == ' ' || c == math_start || c == math_end; });
        return inner;
    }

    StatementToken name() {
        Symbol symbol;
        while (is_latin(peek())) symbol.base += text_[at_++];
        if (depth_ > 0 && take("'")) symbol.base += 'p';
        while (symbol.base.size() == 1 && is_digit(peek())) symbol.subscript += text_[at_++];
        if (symbol.subscript.empty()) symbol.subscript = subscript();
        while (peek() == '[' && is_latin(peek(1)) && peek(2) == ']') {
            symbol.subscript += peek(1);
            at_ += 3;
        }
        return {TokenKind::symbol, ascii_lower(symbol.base), 0, symbol};
    }

    std::string_view text_;
    std::size_t at_ = 0;
    int depth_;
    std::vector<std::pair<StatementToken, std::size_t>> tokens_;
};

bool is_function_name(const std::string& name) {
    return name == "min" || name == "max" || name == "sum" || name == "in" || name == "mod";
}

bool is_short_word(const std::string& name) {
    static const std::set<std::string> words{
        "is",  "of",  "to",  "or",  "if",  "it",  "at",  "on",   "by",   "be",    "no",   "as",   "an",
        "so",  "we",  "he",  "do",  "th",  "st",  "nd",  "rd",   "up",   "my",    "us",   "go",   "and",
        "the", "for", "are", "all", "not", "has", "any", "that", "with", "where", "each", "then", "value"};
    return words.contains(name);
}

/// Decides which names of a sentence are symbols, and which are words.
void settle_names(StatementTokens& tokens, bool marks_math, std::set<std::string>& known) {
    const auto kind_at = [&](std::size_t i) { return i < tokens.size() ? tokens[i].kind : TokenKind::word; };
    const auto is_at = [&](std::size_t i, std::string_view text) {
        return i < tokens.size() && tokens[i].text == text;
    };
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        StatementToken& token = tokens[i];
        if (token.kind != TokenKind::symbol) continue;
        const std::string& base = token.symbol.base;
        const bool is_compared = kind_at(i - 1) == TokenKind::relation || kind_at(i + 1) == TokenKind::relation;
        const bool is_listed = is_at(i + 1, ",") && (kind_at(i - 1) == TokenKind::relation ||
                                                     (is_at(i - 1, ",") && kind_at(i - 2) == TokenKind::symbol));
        const bool ends_list =
            kind_at(i - 1) == TokenKind::ellipsis || (is_at(i - 1, ",") && kind_at(i - 2) == TokenKind::ellipsis);
        // Pasted text has a_i as "ai".
        const bool is_flattened =
            !marks_math && base.size() == 2 && token.symbol.subscript.empty() &&
            ((ends_list && known.contains(base.substr(0, 1))) ||
             ((base[1] == 'i' || base[1] == 'j') && (is_compared || is_listed || !is_short_word(token.text))));
        if (is_flattened) token.symbol = {base.substr(0, 1), base.substr(1)};
        bool is_symbol = !token.symbol.subscript.empty() || (token.is_in_math && !is_short_word(token.text));
        if (!is_symbol && base.size() > 1) {
            is_symbol = !is_short_word(token.text) &&
                        (known.contains(base) || (is_compared && base.size() <= (marks_math ? 2 : 6)) ||
                         (base.size() == 2 && is_listed && !marks_math));
        } else if (!is_symbol) {
            const bool precedes_noun = kind_at(i + 1) == TokenKind::symbol && tokens[i + 1].text.size() > 1 &&
                                       !contains({"and", "or", "is", "lines", "integers"}, tokens[i + 1].text);
            const bool is_article = (token.text == "a" || base == "I") &&
                                    (precedes_noun || kind_at(i + 1) == TokenKind::number ||
                                     kind_at(i + 1) == TokenKind::quoted || (marks_math && !is_compared));
            is_symbol = (is_compared || !is_article) && !(is_at(i - 1, "'") && !token.follows_space) &&
                        !(is_at(i + 1, ".") && i + 2 < tokens.size() && !tokens[i + 2].follows_space);
        }
        if (is_function_name(token.text)) is_symbol = false;
        token.kind = is_symbol ? TokenKind::symbol : TokenKind::word;
        if (is_symbol && (token.symbol.base.size() > 1 ? !marks_math : !token.symbol.subscript.empty()))
            known.insert(token.symbol.base);
    }
}

std::string readable(std::string_view text) {
    std::string shown(text);
    std::erase_if(shown, [](char c) { return c == math_start || c == math_end; });
    return join(split_words(shown), " ");
}

void add_sentences(std::string_view line, Section section, std::size_t paragraph, std::vector<Sentence>& sentences) {
    if (line.starts_with("- ") || line.starts_with("* ")) line.remove_prefix(2);
    const auto tokens = Lexer(line, false).run();
    Sentence sentence{section, "", {}, paragraph};
    std::size_t start = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const auto& [token, end] = tokens[i];
        const bool is_last = i + 1 == tokens.size();
        const bool is_abbreviation = i >= 2 && tokens[i - 2].first.is(".") && !tokens[i - 1].first.follows_space;
        const bool is_stop = token.is(".") && (is_last || (tokens[i + 1].first.follows_space && !is_abbreviation));
        if (!is_stop) sentence.tokens.push_back(token);
        if (!is_stop && !is_last && sentence.tokens.size() < most_tokens_in_sentence) continue;
        sentence.text = readable(line.substr(start, end - start));
        start = end;
        if (!sentence.tokens.empty()) sentences.push_back(std::exchange(sentence, {section, "", {}, paragraph}));
    }
}

}  // namespace

std::vector<Sentence> split_sentences(const std::string& text) {
    std::vector<Sentence> sentences;
    Section section = Section::story;
    std::set<Section> seen;
    std::size_t paragraph = 0;
    const Strings lines = split_lines(text);
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const std::string& line = lines[i];
        if (i + 1 < lines.size() && section_of_heading(line) && names_a_stream(lines[i + 1])) {
            ++i;
            continue;
        }
        const auto heading = section_of_heading(line);
        if (!heading) add_sentences(line, section, ++paragraph, sentences);
        if (!heading) continue;
        // A title may come first, and the examples have an "Input" of their own.
        const bool is_repeated = !seen.insert(*heading).second && *heading != Section::story;
        section = seen.size() == 1 && *heading == Section::other ? Section::story
                  : is_repeated                                  ? Section::other
                                                                 : *heading;
    }
    const bool marks_math = std::ranges::count(text, math_start) >= 2;
    std::set<std::string> known;
    for (Sentence& sentence : sentences) {
        if (!seen.contains(Section::input) && sentence.section == Section::story) sentence.section = Section::input;
        settle_names(sentence.tokens, marks_math, known);
    }
    return sentences;
}

StatementTokens formula_tokens(std::string_view text) {
    StatementTokens tokens;
    for (auto& [token, end] : Lexer(text, true).run()) tokens.push_back(std::move(token));
    return tokens;
}

StatementTokens quoted_tokens(std::string_view text) {
    StatementTokens tokens = formula_tokens(text);
    for (StatementToken& token : tokens) {
        if (token.kind == TokenKind::symbol && token.symbol.base.size() > 1) token.kind = TokenKind::word;
    }
    return tokens;
}

}  // namespace gavel
