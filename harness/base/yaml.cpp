#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <set>

#include "base/files.hpp"
#include "base/value.hpp"

namespace gavel {
namespace {

/// Aliases let a small file describe an endless or enormous tree.
constexpr int max_depth = 64, max_values = 200'000;
constexpr std::size_t max_text_bytes = 8 << 20;

class Converter {
public:
    explicit Converter(const std::string& file) : file_(std::make_shared<const std::string>(file)) {}

    Value convert(const YAML::Node& node, int line, int depth) {
        if (depth > max_depth || ++count_ > max_values)
            throw Error(fmt::format("the YAML is over {} levels deep or has over {} values", max_depth, max_values),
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
            throw Error("the YAML expands to over 8 MiB of text", "check its aliases", *file_, line);
    }

    Value convert_map(const YAML::Node& node, int depth) {
        Value map = Value::map();
        std::set<std::string> seen;
        for (const auto& member : node) {
            const std::string& key = member.first.Scalar();
            const int line = member.first.Mark().line + 1;
            count_text(key, line);
            if (!seen.insert(key).second)
                throw Error(fmt::format("the key '{}' is given twice", key), "keep one of them", *file_, line);
            map.set(key, convert(member.second, line, depth + 1));
        }
        return map;
    }

    std::shared_ptr<const std::string> file_;
    int count_ = 0;
    std::size_t text_bytes_ = 0;
};

}  // namespace

Value parse_yaml(const std::string& text, const std::string& file) {
    try {
        return Converter(file).convert(YAML::Load(text), 1, 0);
    } catch (const YAML::Exception& error) {
        throw Error("this is not valid YAML: " + error.msg,
                    "check the brackets, quotes and indentation (spaces, not tabs) at or before this line", file,
                    error.mark.line + 1);
    }
}

Value load_yaml(const std::filesystem::path& path) {
    return parse_yaml(read_text_file(path, 1 << 20), shown_path(path));
}

}  // namespace gavel
