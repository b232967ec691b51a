#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "spec/instance.hpp"

namespace gavel {

/// Appends the token that stands for a value of a domain that is not words.
void write_token(std::string& text, const Domain& domain, std::int64_t value);

/// Appends any item but a repeat. Tokens that share a line with other items get no line end.
void write_item(std::string& text, const SpecItem& item, const Datum& datum, std::span<const std::int64_t> variables);

/// Whether the item writes whole lines, or none, instead of tokens in the spec's line.
inline bool makes_own_lines(const SpecItem& item) {
    using enum SpecItem::Kind;
    return item.kind == matrix || item.kind == tree || item.kind == graph || item.kind == repeat;
}

}  // namespace gavel
