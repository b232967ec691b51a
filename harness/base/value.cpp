#include "base/value.hpp"

#include <fmt/core.h>

#include <cmath>

namespace gavel {

Value::Value(double number) {
    if (!std::isfinite(number)) return;
    kind_ = Kind::number;
    scalar_ = fmt::format("{}", number);
}

Value::Value(const Strings& texts) : kind_(Kind::list), items_(texts.begin(), texts.end()) {}

Value Value::list(std::vector<Value> items) {
    Value value;
    value.kind_ = Kind::list;
    value.items_ = std::move(items);
    return value;
}

Value Value::map(std::vector<Member> members) {
    Value value;
    value.kind_ = Kind::map;
    value.members_ = std::move(members);
    return value;
}

void Value::push(Value item) {
    items_.push_back(std::move(item));
}

void Value::set(std::string key, Value value) {
    members_.emplace_back(std::move(key), std::move(value));
}

void Value::set_place(std::shared_ptr<const std::string> file, int line) {
    file_ = std::move(file);
    line_ = line;
}

const Value& Value::operator[](std::string_view key) const {
    static const Value null;
    for (const auto& [name, value] : members())
        if (name == key) return value;
    return null;
}

const Value& Value::at(std::string_view key) const {
    const Value& value = (*this)[key];
    if (!value) fail(fmt::format("'{}' is missing", key), fmt::format("give '{}' a value", key));
    return value;
}

const std::vector<Value>& Value::items() const {
    if (*this && !is_list()) fail("a list is expected here", "write it as [a, b], or one '- item' a line");
    return items_;
}

const std::vector<Value::Member>& Value::members() const {
    if (*this && !is_map()) fail("keys and values are expected here", "write them as 'key: value'");
    return members_;
}

const std::string& Value::text() const {
    if (!*this || is_list() || is_map())
        fail("a single value is expected here", "put text with ':', '{' or '[' in quotes");
    return scalar_;
}

double Value::number() const {
    const auto value = to_number(text());
    if (!value) fail(fmt::format("'{}' is not a number", scalar_), "write it as 2 or 1.5");
    return *value;
}

std::int64_t Value::integer() const {
    const auto value = to_integer(text());
    if (!value) fail(fmt::format("'{}' is not a whole number", scalar_), "write it in digits");
    return *value;
}

bool Value::flag() const {
    const std::string word = ascii_lower(text());
    if (contains(Strings{"true", "yes", "on"}, word)) return true;
    if (contains(Strings{"false", "no", "off"}, word)) return false;
    fail(fmt::format("'{}' is neither true nor false", scalar_), "write true or false");
}

Strings Value::words() const {
    if (*this && !is_list()) return split_arguments(text());
    Strings words;
    for (const Value& item : items_) words.push_back(item.text());
    return words;
}

void Value::allow_keys(const Strings& known) const {
    Diagnostics faults;
    for (const auto& [key, value] : members())
        if (!contains(known, key))
            faults.push_back(value.fault(fmt::format("unknown key '{}'", key),
                                         fmt::format("did you mean '{}'?", nearest_word(key, known))));
    if (!faults.empty()) throw Error(faults);
}

Diagnostic Value::fault(std::string message, std::string help) const {
    return {std::move(message), std::move(help), file_ ? *file_ : "", line_};
}

void Value::fail(std::string message, std::string help) const {
    throw Error(fault(std::move(message), std::move(help)));
}

}  // namespace gavel
