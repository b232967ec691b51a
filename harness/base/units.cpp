#include "base/units.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/text.hpp"

namespace gavel {
namespace {

struct Quantity {
    std::optional<double> number;
    std::string unit;
};

Quantity split_quantity(std::string_view text) {
    const std::size_t end = text.find_last_of("0123456789.") + 1;
    return {to_number(trim(text.substr(0, end))), ascii_lower(trim(text.substr(end)))};
}

}  // namespace

Duration from_seconds(double seconds) {
    return Duration(std::llround(seconds * 1e6));
}

double to_seconds(Clock::duration duration) {
    return std::chrono::duration<double>(duration).count();
}

double to_milliseconds(Clock::duration duration) {
    return std::chrono::duration<double, std::milli>(duration).count();
}

Result<Duration> parse_duration(std::string_view text) {
    const auto [number, unit] = split_quantity(text);
    const double scale = unit == "ms" ? 1e-3 : contains(Strings{"", "s", "sec", "second", "seconds"}, unit) ? 1 : 0;
    const double seconds = number.value_or(0) * scale;
    if (seconds < 1e-3 || seconds > 7 * 86400)
        return failure(fmt::format("'{}' is not a time between 1 ms and a week", text), "write it as 2, 1.5s or 500ms");
    return from_seconds(seconds);
}

Result<std::uint64_t> parse_bytes(std::string_view text) {
    const auto [number, unit] = split_quantity(text);
    const std::uint64_t scale = contains(Strings{"k", "kb", "kib"}, unit)       ? kib
                                : contains(Strings{"", "m", "mb", "mib"}, unit) ? mib
                                : contains(Strings{"g", "gb", "gib"}, unit)     ? gib
                                                                                : 0;
    const double bytes = number.value_or(0) * scale;
    if (bytes < kib || bytes > 1024.0 * gib)
        return failure(fmt::format("'{}' is not a size between 1 KiB and 1 TiB", text),
                       "write it as 256 (MiB), 256M or 1G");
    return static_cast<std::uint64_t>(bytes);
}

std::string format_duration(Duration duration) {
    const double ms = to_milliseconds(duration);
    if (ms < 10) return fmt::format("{:.1f} ms", ms);
    if (ms < 999.5) return fmt::format("{:.0f} ms", ms);
    return ms < 99'950 ? fmt::format("{:.3g} s", ms / 1000) : fmt::format("{:.0f} s", ms / 1000);
}

std::string format_bytes(std::uint64_t bytes) {
    if (bytes < kib) return count_of(bytes, "byte");
    const std::uint64_t unit = bytes < mib ? kib : bytes < gib ? mib : gib;
    const double amount = static_cast<double>(bytes) / unit;
    return fmt::format("{:.{}f} {}iB", amount, amount < 100 && bytes % unit ? 1 : 0,
                       unit == kib   ? 'K'
                       : unit == mib ? 'M'
                                     : 'G');
}

}  // namespace gavel
