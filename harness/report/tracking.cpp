// The terminal's parts for verify and bisect.
#include <fmt/core.h>

#include "report/paint.hpp"
#include "report/renderers.hpp"

namespace gavel {

std::string count_statuses(const std::vector<VerifiedProgram>& programs) {
    std::map<std::string, std::size_t> counts;
    for (const VerifiedProgram& program : programs) ++counts[program.status];
    Strings parts;
    for (const auto& [status, count] : counts) parts.push_back(fmt::format("{} {}", count, status));
    return join(parts, ", ");
}

std::string render_verified(const std::vector<VerifiedProgram>& programs, bool is_good, const Style& style) {
    constexpr std::size_t most_missing = 10;
    std::vector<Row> rows;
    std::size_t missing = 0;
    for (const auto& [path, url, status] : programs) {
        if (contains({"AC", "UNCHANGED", "IGNORED"}, status) || (status == "MISSING" && ++missing > most_missing))
            continue;
        rows.push_back({{path}, {status, status == "MISSING" ? Tone::caution : Tone::bad}, {url, Tone::faint}});
    }
    const std::string summary = fmt::format("{} {}: {}", is_good ? "✓" : "✗", count_of(programs.size(), "test program"),
                                            count_statuses(programs));
    return render_table({{"program"}, {"status"}, {"problem", Align::left, 20}}, rows, style) +
           paint(summary, is_good ? Tone::good : Tone::bad, style) + '\n';
}

Strings bisect_lines(const BisectResult& bisect) {
    if (bisect.is_undecided) return {};
    if (bisect.versions == 0) return {"No commit in that range changes the program."};
    if (bisect.commits.empty())
        return {fmt::format("It is no worse after {}: {:.3f} × the cost.", count_of(bisect.versions, "change"),
                            bisect.ratio.value_or(1))};
    const std::string fault = bisect.ratio ? fmt::format("It is first slower, at {:.2f} × the cost,", *bisect.ratio)
                                           : "It first gets " + bisect.reason;
    Strings lines{fault + (bisect.commits.size() == 1
                               ? " at this commit:"
                               : " at one of these commits, of which only the last could be judged:")};
    for (const GitState& commit : bisect.commits)
        lines.push_back(fmt::format("{} {} {}", commit.commit, commit.time.substr(0, 10), commit.subject));
    return lines;
}

}  // namespace gavel
