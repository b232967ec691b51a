#include "audit/mutations.hpp"

#include <algorithm>
#include <set>

#include "spec/random.hpp"

namespace gavel {
namespace {

using MutationKind = Mutation::Kind;

struct SourceToken {
    std::string_view text;
    std::size_t offset = 0;
};

bool is_name_character(char c) {
    return c < 0 || c == '_' || std::isalnum(c) != 0;
}

/// Where the comment, the literal or the #include that starts here ends. Here, if there is none.
std::size_t end_of_inert_text(std::string_view source, std::size_t at, const std::string& language) {
    const std::string_view rest = source.substr(at);
    const auto after = [&](std::string_view end, std::size_t skipped) {
        return std::min(source.find(end, at + skipped), source.size() - end.size()) + end.size();
    };
    const bool is_python = language == "python";
    if (rest.starts_with(is_python ? "#" : "//") || (rest.starts_with('#') && !rest.starts_with("#define")))
        return after("\n", 1);
    if (!is_python && rest.starts_with("/*")) return after("*/", 2);
    if (rest.starts_with(R"(""")") || (is_python && rest.starts_with("'''"))) return after(rest.substr(0, 3), 3);
    if (rest.front() != '"' && rest.front() != '\'') return at;
    for (std::size_t i = 1; i < rest.size() && rest[i] != '\n'; i += rest[i] == '\\' ? 2 : 1)
        if (rest[i] == rest.front()) return at + i + 1;
    return at + 1;
}

std::vector<SourceToken> split_tokens(std::string_view source, const std::string& language) {
    const Strings long_operators =
        split_words("<<= >>= <=> === !== ... <= >= == != && || << >> ++ -- += -= *= -> => :: ** //");
    std::vector<SourceToken> tokens;
    for (std::size_t at = 0, end = 0; at < source.size(); at = end) {
        end = is_ascii_space(source[at]) ? at + 1 : end_of_inert_text(source, at, language);
        if (end > at && (source[at] == '"' || source[at] == '\'')) tokens.push_back({"\"", at});
        if (end > at) continue;
        const bool is_number = is_digit(source[at]);
        while (end < source.size() &&
               (is_name_character(source[end]) || (is_number && (source[end] == '.' || source[end] == '\''))))
            ++end;
        const auto longer = std::ranges::find_if(
            long_operators, [&](const std::string& each) { return source.substr(at).starts_with(each); });
        if (end == at) end += longer == long_operators.end() ? 1 : longer->size();
        tokens.push_back({source.substr(at, end - at), at});
    }
    return tokens;
}

/// The angle brackets of templates and generics, which would only make mutants that do not compile.
std::set<std::size_t> find_type_brackets(const std::vector<SourceToken>& tokens) {
    std::set<std::size_t> brackets;
    std::vector<std::size_t> open;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const std::string_view text = tokens[i].text;
        if (text == "<") {
            open.push_back(i);
        } else if (text == ">" || text == ">>") {
            for (std::size_t closed = 0; closed < text.size() && !open.empty(); ++closed, open.pop_back())
                brackets.insert({open.back(), i});
        } else if (contains(split_words("; { } && || and or ? ="), text)) {
            open.clear();
        }
    }
    return brackets;
}

class MutationFinder {
public:
    MutationFinder(std::string_view source, std::string language)
        : language_(std::move(language)),
          tokens_(split_tokens(source, language_)),
          type_brackets_(language_ == "python" ? std::set<std::size_t>() : find_type_brackets(tokens_)) {}

    std::vector<Mutation> find() {
        for (at_ = 0; at_ < tokens_.size(); ++at_) {
            if (!type_brackets_.contains(at_)) change_operator();
            narrow_type();
            drop_case();
            change_number();
        }
        return found_;
    }

private:
    std::string_view token(std::ptrdiff_t distance = 0) const {
        return at_ + distance < tokens_.size() ? tokens_[at_ + distance].text : std::string_view();
    }

    /// Replaces so many tokens, from the current one on.
    void add(MutationKind kind, std::string replacement, std::size_t count = 1) {
        const SourceToken &first = tokens_[at_], &last = tokens_[at_ + count - 1];
        found_.push_back({kind, first.offset, last.offset + last.text.size() - first.offset, std::move(replacement)});
    }

    void add_from(MutationKind kind, const std::multimap<std::string_view, const char*>& changes) {
        for (auto [change, end] = changes.equal_range(token()); change != end; ++change) add(kind, change->second);
    }

    void change_operator() {
        add_from(MutationKind::bound, {{"<", "<="}, {"<=", "<"}, {">", ">="}, {">=", ">"}});
        add_from(MutationKind::other_operator, {{"==", "<="},
                                                {"==", ">="},
                                                {"!=", "<"},
                                                {"!=", ">"},
                                                {"&&", "||"},
                                                {"||", "&&"},
                                                {"and", "or"},
                                                {"or", "and"},
                                                {"+=", "="},
                                                {"break", "continue"},
                                                {"continue", "break"}});
        if (token(1) == "(") add_from(MutationKind::other_operator, {{"min", "max"}, {"max", "min"}, {"abs", ""}});
        const bool follows_value =
            !token(-1).empty() && (is_name_character(token(-1).back()) || token(-1) == ")" || token(-1) == "]");
        if (!follows_value || token(-1) == "return") return;
        add_from(MutationKind::other_operator, {{"+", "-"}, {"-", "+"}});
        if ((token() == "+" || token() == "-") && token(1) == "1") add(MutationKind::bound, "", 2);
        if (token() == "%" && !token(1).empty() && is_name_character(token(1).front()))
            add(MutationKind::dropped_case, "", 2);
    }

    void narrow_type() {
        if (language_ == "python" || token(-1) == "long" || token(1) == "=" || token(-1) == "define") return;
        if (token() == "long" && token(1) == "double") return add(MutationKind::narrower_type, "double", 2);
        if (token() == "long")
            return add(MutationKind::narrower_type, "int",
                       1 + (token(1) == "long") + (token(1) == "int" || (token(1) == "long" && token(2) == "int")));
        if (token(1) != ";") add_from(MutationKind::narrower_type, {{"ll", "int"}, {"LL", "int"}, {"lint", "int"}});
        add_from(MutationKind::narrower_type, {{"int64_t", "int32_t"},
                                               {"uint64_t", "uint32_t"},
                                               {"__int128", "long long"},
                                               {"double", "float"},
                                               {"i64", "i32"},
                                               {"u64", "u32"},
                                               {"f64", "f32"},
                                               {"Long", "Int"},
                                               {"int64", "int32"},
                                               {"1LL", "1"},
                                               {"1ll", "1"},
                                               {"0LL", "0"},
                                               {"0ll", "0"},
                                               {"1L", "1"}});
    }

    void drop_case() {
        const std::string never = language_ == "c" ? "0 && " : "false && ";
        if (language_ == "python" && (token() == "if" || token() == "elif"))
            add(MutationKind::dropped_case, std::string(token()) + " False and");
        else if (token() == "if" && token(1) == "(")
            add(MutationKind::dropped_case, "if (" + never, 2);
        else if (token() == "if")
            add(MutationKind::dropped_case, "if " + never);
    }

    void change_number() {
        constexpr std::int64_t least_capacity = 1000;
        const auto value = to_integer(token());
        if (!value || *value == INT64_MAX || token(-1) == "return") return;
        add(MutationKind::number, std::to_string(*value + 1));
        if (*value > 0) add(MutationKind::number, std::to_string(*value - 1));
        if (*value >= least_capacity) add(MutationKind::bound, std::to_string(*value - *value / 10));
    }

    std::string language_;
    std::vector<SourceToken> tokens_;
    std::set<std::size_t> type_brackets_;
    std::size_t at_ = 0;
    std::vector<Mutation> found_;
};

}  // namespace

std::vector<Mutation> find_mutations(std::string_view source, const std::string& language, std::uint64_t seed) {
    std::vector<Mutation> mutations = MutationFinder(source, language == "pypy" ? "python" : language).find();
    SpecRandom(seed).shuffle(mutations);
    std::map<MutationKind, std::size_t> counts;
    std::multimap<std::pair<std::size_t, MutationKind>, Mutation> by_turn;
    for (const Mutation& mutation : mutations)
        by_turn.emplace(std::pair(counts[mutation.kind]++, mutation.kind), mutation);
    mutations.clear();
    for (const auto& [turn, mutation] : by_turn) mutations.push_back(mutation);
    return mutations;
}

}  // namespace gavel
