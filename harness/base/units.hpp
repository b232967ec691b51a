#pragma once

#include <chrono>
#include <cstdint>
#include <ctime>

#include "base/error.hpp"

namespace gavel {

using Duration = std::chrono::microseconds;
using Clock = std::chrono::steady_clock;

constexpr std::uint64_t kib = 1024, mib = 1024 * kib, gib = 1024 * mib;

Duration from_seconds(double seconds);
double to_seconds(Clock::duration duration);
double to_milliseconds(Clock::duration duration);

/// "2", "1.5s" or "500ms", from 1 ms to a week.
Result<Duration> parse_duration(std::string_view text);
/// "256" (MiB), "64K", "256M" or "1G", from 1 KiB to 1 TiB.
Result<std::uint64_t> parse_bytes(std::string_view text);

std::string format_duration(Duration duration);
std::string format_bytes(std::uint64_t bytes);

/// Such as 2026-01-31T12:00:00, with no zone after it.
inline std::string utc_text(std::time_t time) {
    std::tm parts{};
    char text[32];
    return {text, std::strftime(text, sizeof text, "%FT%T", ::gmtime_r(&time, &parts))};
}

inline std::string now_in_utc() {
    return utc_text(std::time(nullptr));
}

}  // namespace gavel
