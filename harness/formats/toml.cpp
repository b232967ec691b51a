#include "formats/toml.hpp"

#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

#include "base/files.hpp"

namespace gavel {
namespace {

Value convert(const toml::node& node, const std::string& key, const std::shared_ptr<const std::string>& file,
              std::set<std::string>& floats) {
    Value value;
    if (const auto* table = node.as_table()) {
        value = Value::map();
        for (const auto& [name, member] : *table) {
            const std::string own(name.str());
            value.set(own, convert(member, key.empty() ? own : key + "." + own, file, floats));
        }
    } else if (const auto* array = node.as_array()) {
        value = Value::list();
        for (const toml::node& item : *array) value.push(convert(item, key, file, floats));
    } else if (const auto* text = node.as_string()) {
        value = text->get();
    } else if (const auto* integer = node.as_integer()) {
        value = integer->get();
    } else if (const auto* flag = node.as_boolean()) {
        value = flag->get();
    } else if (const auto* real = node.as_floating_point()) {
        value = real->get();
        floats.insert(key);
    }
    value.set_place(file, static_cast<int>(node.source().begin.line));
    return value;
}

}  // namespace

TomlDocument load_toml(const fs::path& path) {
    const auto file = std::make_shared<const std::string>(shown_path(path));
    try {
        TomlDocument document;
        document.root = convert(toml::parse(read_text_file(path, 1 << 20)), "", file, document.floats);
        return document;
    } catch (const toml::parse_error& error) {
        throw Error("this is not TOML: " + std::string(error.description()), "fix that line", *file,
                    static_cast<int>(error.source().begin.line));
    }
}

}  // namespace gavel
