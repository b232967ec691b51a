#pragma once

#include <cstddef>

namespace gavel {

/// What the terminal can show.
struct Style {
    bool colour = false;
    std::size_t width = 100;
};

}  // namespace gavel
