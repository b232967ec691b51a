#include "stress/source_hints.hpp"

#include <cmath>

namespace gavel {
namespace {

constexpr std::size_t most_hints = 200;
constexpr std::size_t longest_hinted_word = 64;
constexpr std::size_t most_scanned_bytes = 1 << 20;

bool is_name_character(char c) {
    return is_digit(c) || c == '_' || (ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z');
}

template <class Value>
void add_new(std::vector<Value>& values, const Value& value) {
    if (values.size() < most_hints && std::ranges::find(values, value) == values.end()) values.push_back(value);
}

/// Walks a source in any of the languages. A literal that it misreads only costs some tries.
class HintScanner {
public:
    HintScanner(std::string_view source, bool is_python, SourceHints& hints)
        : rest_(source), is_python_(is_python), hints_(hints) {}

    void run() {
        while (!rest_.empty()) {
            const char c = rest_.front();
            if (rest_.starts_with(is_python_ ? "#" : "//") || rest_.starts_with("#include") ||
                rest_.starts_with("#pragma")) {
                skip_past("\n");
            } else if (!is_python_ && rest_.starts_with("/*")) {
                skip_past("*/");
            } else if (c == '"' || c == '\'') {
                read_text(c);
            } else if (is_digit(c)) {
                read_sum();
            } else {
                rest_.remove_prefix(
                    std::max<std::size_t>(std::ranges::find_if_not(rest_, is_name_character) - rest_.begin(), 1));
            }
        }
    }

private:
    void skip_past(std::string_view end) {
        rest_.remove_prefix(std::min(rest_.find(end), rest_.size() - std::min(rest_.size(), end.size())) +
                            std::min(rest_.size(), end.size()));
    }

    void read_text(char quote) {
        std::string text;
        std::size_t at = 1;
        for (; at < rest_.size() && rest_[at] != quote && rest_[at] != '\n'; ++at) {
            text += rest_[at] == '\\' ? ' ' : rest_[at];
            at += rest_[at] == '\\';
        }
        rest_.remove_prefix(std::min(at + 1, rest_.size()));
        for (const std::string& word : split_words(text)) {
            if (word.size() > longest_hinted_word || word.starts_with('%')) continue;
            add_new(hints_.words, word);
            if (const auto number = to_integer(word)) note(*number);
        }
    }

    std::optional<Wide> note(std::optional<Wide> value) {
        if (!value || *value != clamp_to_int(*value)) return std::nullopt;
        // The smallest are tried anyway.
        if (*value > 2) add_new(hints_.numbers, static_cast<Int>(*value));
        return value;
    }

    std::optional<Wide> read_number() {
        std::string token;
        for (; !rest_.empty(); rest_.remove_prefix(1)) {
            const char c = rest_.front();
            const bool is_followed_by_digit = rest_.size() > 1 && is_digit(rest_[1]);
            if (!is_name_character(c) &&
                !(is_followed_by_digit && (c == '.' || c == '\'' || (c == '+' && token.ends_with('e')))))
                break;
            if (c != '_' && c != '\'') token += ascii_lower(c);
        }
        const long double value = std::strtold(token.c_str(), nullptr);
        return value == std::floor(value) && value < 0x1p63L ? note(static_cast<Int>(value)) : std::nullopt;
    }

    /// Takes the operator if a number follows it.
    bool take_operator(std::string_view symbol) {
        std::string_view ahead = rest_.substr(std::min(rest_.find_first_not_of(" )"), rest_.size()));
        if (!ahead.starts_with(symbol)) return false;
        ahead.remove_prefix(std::min(ahead.find_first_not_of(" (", symbol.size()), ahead.size()));
        if (ahead.empty() || !is_digit(ahead.front())) return false;
        rest_ = ahead;
        return true;
    }

    std::optional<Wide> combine(Expression::Kind kind, std::optional<Wide> a, std::optional<Wide> b) {
        return a && b ? note(apply_operator(kind, *a, *b)) : std::nullopt;
    }

    std::optional<Wide> read_power() {
        using enum Expression::Kind;
        const auto base = read_number();
        if (take_operator("**")) return combine(power, base, read_number());
        if (!take_operator("<<")) return base;
        const auto bits = read_number();
        return combine(multiply, base, bits ? apply_operator(power, 2, *bits) : std::nullopt);
    }

    std::optional<Wide> read_product() {
        auto product = read_power();
        while (take_operator("*")) product = combine(Expression::Kind::multiply, product, read_power());
        return product;
    }

    void read_sum() {
        const auto first = read_product();
        if (take_operator("+")) combine(Expression::Kind::add, first, read_product());
        if (take_operator("-")) combine(Expression::Kind::subtract, first, read_product());
    }

    std::string_view rest_;
    bool is_python_;
    SourceHints& hints_;
};

}  // namespace

void add_source_hints(const Program& program, const Language& language, SourceHints& hints) {
    for (const SourceFile& file : program.files)
        HintScanner(file.content.read(most_scanned_bytes), language.modules == "python", hints).run();
}

}  // namespace gavel
