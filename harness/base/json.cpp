#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/value.hpp"

namespace gavel {
namespace {

using Json = nlohmann::ordered_json;
constexpr int max_depth = 64;

Value from_library(const Json& json, const std::shared_ptr<const std::string>& file) {
    Value value;
    if (json.is_object()) {
        value = Value::map();
        for (auto at = json.begin(); at != json.end(); ++at) value.set(at.key(), from_library(*at, file));
    } else if (json.is_array()) {
        value = Value::list();
        for (const Json& item : json) value.push(from_library(item, file));
    } else if (json.is_string()) {
        value = json.get<std::string>();
    } else if (json.is_boolean()) {
        value = json.get<bool>();
    } else if (json.is_number_integer()) {
        value = json.get<std::int64_t>();
    } else if (json.is_number()) {
        value = json.get<double>();
    }
    value.set_place(file, 0);
    return value;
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

Value parse_json(std::string_view text, const std::string& file) {
    const auto limit_depth = [&](int depth, Json::parse_event_t, Json&) {
        if (depth > max_depth) throw Error("the JSON is nested more than 64 deep", "simplify it", file);
        return true;
    };
    try {
        return from_library(Json::parse(text, limit_depth), std::make_shared<const std::string>(file));
    } catch (const Json::parse_error& error) {
        const std::string_view before = text.substr(0, error.byte);
        throw Error("this is not valid JSON", "check the commas, quotes and brackets at or before this line", file,
                    1 + std::count(before.begin(), before.end(), '\n'));
    } catch (const Json::exception&) {
        throw Error("a number in this JSON is out of range", "correct it", file);
    }
}

std::string to_json(const Value& value, bool indented) {
    return to_library(value).dump(indented ? 1 : -1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace gavel
