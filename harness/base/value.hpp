#pragma once

#include <memory>
#include <type_traits>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"

namespace gavel {

/// A tree read from YAML, JSON or TOML, or built to be written as JSON. A value that was read knows its place, and
/// each accessor throws an Error with that place if the value is of another kind.
class Value {
public:
    enum class Kind { null, flag, number, text, list, map };
    using Member = std::pair<std::string, Value>;

    Value() = default;
    Value(bool flag) : kind_(Kind::flag), scalar_(flag ? "true" : "false") {}
    Value(double number);
    template <class Integer, std::enable_if_t<std::is_integral_v<Integer>, int> = 0>
    Value(Integer number) : kind_(Kind::number), scalar_(std::to_string(number)) {}
    Value(std::string text) : kind_(Kind::text), scalar_(std::move(text)) {}
    Value(const char* text) : Value(std::string(text)) {}
    Value(const Strings& texts);
    template <class T>
    Value(const std::optional<T>& maybe) : Value(maybe ? Value(*maybe) : Value()) {}

    /// An integer of any size.
    static Value from_digits(std::string digits);
    static Value list(std::vector<Value> items = {});
    /// What `convert` makes of each item.
    template <class Items, class Convert>
    static Value list(const Items& items, Convert convert) {
        Value value = list();
        for (const auto& item : items) value.push(convert(item));
        return value;
    }
    static Value map(std::vector<Member> members = {});
    void push(Value item);
    void set(std::string key, Value value);
    void set_place(std::shared_ptr<const Location> file, int line);

    Kind kind() const { return kind_; }
    explicit operator bool() const { return kind_ != Kind::null; }
    bool is_list() const { return kind_ == Kind::list; }
    bool is_map() const { return kind_ == Kind::map; }
    int line() const { return line_; }

    /// Null if the key is missing or this is null.
    const Value& operator[](std::string_view key) const;
    /// Like `[]`, but the key must be there.
    const Value& at(std::string_view key) const;
    /// Null counts as empty for these two.
    const std::vector<Value>& items() const;
    const std::vector<Member>& members() const;

    /// Any scalar has a text, and a text may be read as a number or a flag.
    const std::string& text() const;
    std::string text_or(std::string_view fallback) const { return *this ? text() : std::string(fallback); }
    double number() const;
    double number_or(double fallback) const { return *this ? number() : fallback; }
    std::int64_t integer() const;
    bool flag() const;
    bool flag_or(bool fallback) const { return *this ? flag() : fallback; }
    /// A list of texts, or one text split into arguments.
    Strings words() const;

    /// Refuses any other key, naming the nearest of these.
    void allow_keys(const Strings& known) const;
    Diagnostic fault(std::string message, std::string help = {}) const;
    [[noreturn]] void fail(std::string message, std::string help = {}) const;

    /// Reads the text with `parse`, and puts this value's place on its failure.
    template <class Parse>
    auto parsed(Parse parse) const {
        auto result = parse(text());
        if (!result) fail(result.error().message, result.error().help);
        return std::move(*result);
    }

private:
    Kind kind_ = Kind::null;
    int line_ = 0;
    std::string scalar_;
    std::vector<Value> items_;
    std::vector<Member> members_;
    std::shared_ptr<const Location> file_;
};

/// `file` is only for messages. A map's member has the line of its key.
Value parse_yaml(const std::string& text, const Location& file);
Value load_yaml(const fs::path& path);
Value parse_json(std::string_view text, const Location& file);
/// Nothing if it has more than so many values, each of which takes far more memory than its text.
std::optional<Value> parse_bounded_json(std::string_view text, const Location& file, std::size_t most_values);
bool is_json(std::string_view text);
/// Always valid UTF-8.
std::string to_json(const Value& value, bool indented = false);

}  // namespace gavel
