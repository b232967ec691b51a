#include "formats/documents.hpp"

#include <algorithm>
#include <pugixml.hpp>

#include "base/files.hpp"

namespace gavel {
namespace {

constexpr int max_xml_depth = 64;

class XmlReader {
public:
    explicit XmlReader(const fs::path& path)
        : text_(read_text_file(path)), file_(std::make_shared<const Location>(path)) {
        for (std::size_t at = text_.find('\n'); at != std::string::npos; at = text_.find('\n', at + 1))
            line_ends_.push_back(static_cast<std::ptrdiff_t>(at));
    }

    Value read() const {
        pugi::xml_document document;
        const auto parsed = document.load_buffer(text_.data(), text_.size(), pugi::parse_default, pugi::encoding_utf8);
        if (!parsed)
            throw ProblemError("this is not XML: " + ascii_lower(parsed.description()),
                               "fix it, or export the package again", *file_, line_at(parsed.offset));
        return convert(document, 0);
    }

private:
    int line_at(std::ptrdiff_t offset) const {
        return 1 + static_cast<int>(std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin());
    }

    Value placed(Value value, const pugi::xml_node& node) const {
        value.set_place(file_, line_at(node.offset_debug()));
        return value;
    }

    Value convert(const pugi::xml_node& node, int depth) const {
        Value element = placed(Value::map(), node);
        if (depth > max_xml_depth) element.fail("elements are nested more than 64 deep", "nest fewer");
        for (const pugi::xml_attribute& attribute : node.attributes())
            element.set(attribute.name(), placed(attribute.value(), node));
        for (const pugi::xml_node& child : node.children())
            if (child.type() == pugi::node_element) element.set(child.name(), convert(child, depth + 1));
        const std::string text(trim(node.text().get()));
        return element.members().empty() && !text.empty() ? placed(text, node) : element;
    }

    std::string text_;
    std::shared_ptr<const Location> file_;
    std::vector<std::ptrdiff_t> line_ends_;
};

}  // namespace

Value load_xml(const fs::path& path) {
    return XmlReader(path).read();
}

std::vector<Value> xml_children(const Value& element, std::string_view name) {
    std::vector<Value> children;
    for (const auto& [key, child] : element.members())
        if (key == name) children.push_back(child);
    return children;
}

}  // namespace gavel
