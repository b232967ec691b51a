#pragma once

#include <cstdint>
#include <optional>

#include "base/reader.hpp"
#include "model/job.hpp"

namespace gavel {

/// A few lines around an offset, which is marked, or else the first few lines.
Excerpt take_excerpt(Reader& text, std::optional<std::uint64_t> offset = {});

}  // namespace gavel
