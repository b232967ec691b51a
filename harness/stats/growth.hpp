#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gavel {

enum class GrowthClass { constant, log, root, linear, n_log_n, n_root_n, square, square_log, cube, exponential };

/// Such as "n log n".
std::string growth_name(GrowthClass growth);

struct GrowthPoint {
    std::int64_t size = 0;
    double cpu_ms = 0;
};

/// The curve t = startup_ms + factor_ms · f(n).
struct GrowthFit {
    GrowthClass growth = GrowthClass::constant;
    double startup_ms = 0;
    double factor_ms = 0;
    /// The typical relative distance from the curve, of the points that rise above start-up.
    double error = 0;
    /// No time rises above start-up, so the points say nothing about growth.
    bool flat = false;
    /// Too few points rise, or they lie too far from the curve.
    bool poor = false;

    /// May be infinite.
    double ms_at(double size) const;
};

/// Times up to this cannot be told from those of the smallest inputs. There must be points, in order of size.
double startup_ceiling_ms(const std::vector<GrowthPoint>& points);
std::size_t count_rising(const std::vector<GrowthPoint>& points);

/// The class that fits best. There must be points, in order of size.
GrowthFit fit_growth(const std::vector<GrowthPoint>& points);

}  // namespace gavel
