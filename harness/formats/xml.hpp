#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "base/value.hpp"

namespace gavel {

/// An element with nothing but text becomes that text. Any other becomes a map of its attributes and its children, in
/// which a key may repeat. The result is the document: a map that holds the root element.
Value load_xml(const std::filesystem::path& path);

/// The children of that name, in order.
std::vector<Value> xml_children(const Value& element, std::string_view name);

}  // namespace gavel
