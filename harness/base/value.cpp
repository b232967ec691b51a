#include "base/value.hpp"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <set>

#include <charconv>
#include <map>
#include "base/files.hpp"

namespace gavel {

Value::Value(double number) {
    if (!std::isfinite(number)) return;
    kind_ = Kind::number;
    scalar_ = fmt::format("{}", number);
}

Value::Value(const Strings& texts) : kind_(Kind::list), items_(texts.begin(), texts.end()) {}

Value Value::from_digits(std::string digits) {
    Value value(std::move(digits));
    value.kind_ = Kind::number;
    return value;
}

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

void Value::set_place(std::shared_ptr<const Location> file, int line) {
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
    return {std::move(message), std::move(help), file_ ? *file_ : Location(), line_};
}

void Value::fail(std::string message, std::string help) const {
    throw ProblemError(fault(std::move(message), std::move(help)));
}

namespace {

using Json = nlohmann::ordered_json;
constexpr std::size_t max_depth = 64;

/// Builds a Value from the parser's events.
class JsonTreeBuilder final : public nlohmann::json_sax<Json> {
public:
    JsonTreeBuilder(std::string_view text, const Location& file, std::size_t most_values)
        : text_(text), file_(std::make_shared<const Location>(file)), values_left_(most_values) {}

    Value take_root() { return std::move(root_); }

    bool null() override { return add({}); }
    bool boolean(bool flag) override { return add(flag); }
    bool number_integer(std::int64_t number) override { return add(number); }
    bool number_unsigned(std::uint64_t number) override { return add(number); }
    bool number_float(double number, const std::string& text) override {
        return add(text.find_first_of(".eE") == std::string::npos ? Value::from_digits(text) : Value(number));
    }
    bool string(std::string& text) override { return add(std::move(text)); }
    bool binary(binary_t& /*bytes*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open(true); }
    bool start_array(std::size_t /*size*/) override { return open(false); }
    bool key(std::string& name) override {
        open_.back().key = std::move(name);
        return true;
    }
    bool end_object() override { return close(Value::map(std::move(open_.back().members))); }
    bool end_array() override { return close(Value::list(std::move(open_.back().items))); }

    bool parse_error(std::size_t position, const std::string& token, const Json::exception& error) override {
        if (dynamic_cast<const Json::out_of_range*>(&error))
            throw ProblemError("a number in this JSON is out of range", "correct it", *file_);
        const char* help = contains(error.what(), "surrogate")
                               ? "remove the half of a character that a \\u escape gives"
                           : token.ends_with('N') || token.ends_with('I')
                               ? "write null for NaN and Infinity"
                               : "check the commas, quotes and brackets at or before this line";
        throw ProblemError("this is not valid JSON", help, *file_,
                           1 + std::ranges::count(text_.substr(0, position), '\n'));
    }

private:
    struct Container {
        bool is_map;
        std::vector<Value> items{};
        std::vector<Value::Member> members{};
        std::map<std::string, std::size_t> member_by_key{};
        std::string key{};
    };

    bool open(bool is_map) {
        if (open_.size() > max_depth) throw ProblemError("the JSON is nested more than 64 deep", "simplify it", *file_);
        open_.push_back({is_map});
        return true;
    }

    bool close(Value value) {
        open_.pop_back();
        return add(std::move(value));
    }

    bool add(Value value) {
        value.set_place(file_, 0);
        if (open_.empty()) {
            root_ = std::move(value);
        } else if (Container& parent = open_.back(); parent.is_map) {
            // Of two members with one key, the later counts.
            const auto [member, is_new] = parent.member_by_key.try_emplace(parent.key, parent.members.size());
            if (is_new) parent.members.emplace_back(parent.key, Value());
            parent.members[member->second].second = std::move(value);
        } else {
            parent.items.push_back(std::move(value));
        }
        return values_left_-- > 0;
    }

    std::string_view text_;
    std::shared_ptr<const Location> file_;
    std::size_t values_left_;
    std::vector<Container> open_;
    Value root_;
};

std::optional<std::uint64_t> to_unsigned(const std::string& text) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

Json to_library(const Value& value) {
    Json json;
    switch (value.kind()) {
        case Value::Kind::null:
            break;
        case Value::Kind::flag:
            return value.flag();
        case Value::Kind::number:
            if (const auto integer = to_integer(value.text())) return *integer;
            if (const auto integer = to_unsigned(value.text())) return *integer;
            return value.number();
        case Value::Kind::text:
            return value.text();
        case Value::Kind::list:
            json = Json::array();
            for (const Value& item : value.items()) json.push_back(to_library(item));
            break;
        case Value::Kind::map:
            json = Json::object();
            json.get_ref<Json::object_t&>().reserve(value.members().size());
            for (const auto& [key, member] : value.members()) json[key] = to_library(member);
            break;
    }
    return json;
}

}  // namespace

std::optional<Value> parse_bounded_json(std::string_view text, const Location& file, std::size_t most_values) {
    JsonTreeBuilder builder(text, file, most_values);
    return Json::sax_parse(text, &builder) ? std::optional<Value>(std::in_place, builder.take_root()) : std::nullopt;
}

Value parse_json(std::string_view text, const Location& file) {
    return parse_bounded_json(text, file, SIZE_MAX).value();
}

bool is_json(std::string_view text) {
    return Json::accept(text);
}

std::string to_json(const Value& value, bool indented) {
    return to_library(value).dump(indented ? 1 : -1, ' ', false, Json::error_handler_t::replace);
}

namespace {

/// Aliases let a small file describe an endless or enormous tree.
constexpr int max_yaml_depth = 64, max_values = 200'000;
constexpr std::size_t max_text_bytes = 8 << 20;

class Converter {
public:
    explicit Converter(const Location& file) : file_(std::make_shared<const Location>(file)) {}

    Value convert(const YAML::Node& node, int line, int depth) {
        if (depth > max_yaml_depth || ++count_ > max_values)
            throw ProblemError(
                fmt::format("the YAML is over {} levels deep or has over {} values", max_yaml_depth, max_values),
                "simplify it, and check its aliases", *file_, line);
        Value value;
        if (node.IsScalar()) {
            count_text(node.Scalar(), line);
            value = node.Scalar();
        } else if (node.IsSequence()) {
            value = Value::list();
            for (const auto& item : node) value.push(convert(item, item.Mark().line + 1, depth + 1));
        } else if (node.IsMap()) {
            value = convert_map(node, depth);
        }
        value.set_place(file_, line);
        return value;
    }

private:
    void count_text(const std::string& text, int line) {
        text_bytes_ += text.size();
        if (text_bytes_ > max_text_bytes)
            throw ProblemError("the YAML expands to over 8 MiB of text", "check its aliases", *file_, line);
    }

    Value convert_map(const YAML::Node& node, int depth) {
        Value map = Value::map();
        std::set<std::string> seen;
        for (const auto& member : node) {
            const std::string& key = member.first.Scalar();
            const int line = member.first.Mark().line + 1;
            count_text(key, line);
            if (!seen.insert(key).second)
                throw ProblemError(fmt::format("the key '{}' is given twice", key), "keep one of them", *file_, line);
            map.set(key, convert(member.second, line, depth + 1));
        }
        return map;
    }

    std::shared_ptr<const Location> file_;
    int count_ = 0;
    std::size_t text_bytes_ = 0;
};

}  // namespace

Value parse_yaml(const std::string& text, const Location& file) {
    try {
        return Converter(file).convert(YAML::Load(text), 1, 0);
    } catch (const YAML::Exception& error) {
        throw ProblemError("this is not valid YAML: " + error.msg,
                           "check the brackets, quotes and indentation (spaces, not tabs) at or before this line", file,
                           error.mark.line + 1);
    }
}

Value load_yaml(const fs::path& path) {
    return parse_yaml(read_text_file(path, 1 << 20), path);
}

}  // namespace gavel
