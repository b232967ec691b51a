#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/verdict.hpp"
#include "stats/growth.hpp"

namespace gavel {

/// The failure that kept larger inputs from being tried.
struct GrowthStop {
    /// Zero if it did not compile.
    std::int64_t size = 0;
    Verdict verdict = Verdict::TLE;
    std::string message{};
};

/// How one solution's time grows with its input. Its outputs were not checked.
struct Growth {
    std::string path;
    std::string size_name;
    std::int64_t largest_size = 0;
    double limit_ms = 0;
    /// In order of size.
    std::vector<GrowthPoint> points{};
    /// Absent if there are no points.
    std::optional<GrowthFit> fit{};
    std::optional<GrowthStop> stop{};

    /// It failed, and not by running out of time.
    bool crashed() const { return stop && stop->verdict != Verdict::TLE; }
    bool reached_largest() const { return !points.empty() && points.back().size >= largest_size; }
    /// Measured if it was reached, and else predicted, if the times grew at all. May be infinite.
    std::optional<double> ms_at_largest() const {
        if (reached_largest()) return points.back().cpu_ms;
        return fit && !fit->flat ? std::optional(fit->ms_at(largest_size)) : std::nullopt;
    }
};

}  // namespace gavel
