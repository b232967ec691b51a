#pragma once

#include <set>

#include "base/value.hpp"

namespace gavel {

/// An element with nothing but text becomes that text. Any other becomes a map of its attributes and its children, in
/// which a key may repeat. The result is the document: a map that holds the root element.
Value load_xml(const fs::path& path);

/// The children of that name, in order.
std::vector<Value> xml_children(const Value& element, std::string_view name);

struct TomlDocument {
    Value root;
    /// The dotted keys of the floats, since a Value does not tell 1.0 from 1.
    std::set<std::string> floats;
};

TomlDocument load_toml(const fs::path& path);

}  // namespace gavel
