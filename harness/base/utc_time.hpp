#pragma once

#include <ctime>
#include <string>

namespace gavel {

/// Such as 2026-01-31T12:00:00, with no zone after it.
inline std::string now_in_utc() {
    const std::time_t now = std::time(nullptr);
    std::tm parts{};
    char text[32];
    return {text, std::strftime(text, sizeof text, "%FT%T", ::gmtime_r(&now, &parts))};
}

}  // namespace gavel
