#include "formats/documents.hpp"

#define TOML_ENABLE_FORMATTERS 0
#define TOML_MAX_NESTED_VALUES 16
#include <fmt/core.h>
#include <toml++/toml.h>

#include "base/files.hpp"

namespace gavel {
namespace {

/// The parser has no limit on the parts of a dotted key, and recurses once for each.
void refuse_deep_keys(const std::string& text, const Location& file) {
    constexpr int max_parts = 64;
    int line = 1, parts = 1;
    char quote = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (c == '\n') {
            ++line;
            quote = 0;
        } else if (quote == '"' && c == '\\' && text[i + 1] != '\n') {
            ++i;
        } else if (quote ? c == quote : c == '"' || c == '\'') {
            quote = quote ? '\0' : c;
        }
        // Dots in a row are a comment's or a text's.
        if (c == '.' && !quote && text[i + 1] != '.') ++parts;
        if (c == '\n' || (!quote && (c == ',' || c == '='))) parts = 1;
        if (parts > max_parts)
            throw ProblemError(fmt::format("a key has more than {} parts", max_parts), "shorten it", file, line);
    }
}

Value convert(const toml::node& node, const std::string& key, const std::shared_ptr<const Location>& file,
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
    const auto file = std::make_shared<const Location>(path);
    try {
        const std::string text = read_text_file(path, 1 << 20);
        refuse_deep_keys(text, *file);
        TomlDocument document;
        document.root = convert(toml::parse(text), "", file, document.floats);
        return document;
    } catch (const toml::parse_error& error) {
        throw ProblemError("this is not TOML: " + std::string(error.description()), "fix that line", *file,
                           static_cast<int>(error.source().begin.line));
    }
}

}  // namespace gavel
