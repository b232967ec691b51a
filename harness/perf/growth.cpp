#include "perf/growth.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace gavel {
namespace {

constexpr std::uint64_t seed = 1;
/// Many generators cannot make a smaller input.
constexpr std::int64_t first_generated_size = 4;
constexpr int repeats = 3, most_refinements = 12;
constexpr double enough_ms_for_a_size = 1000;
constexpr std::size_t wanted_rising_points = 5;

/// Chooses the sizes for one solution, and times it on them.
class SizeSweep {
public:
    SizeSweep(const BuiltProgram& solution, const ScalableInput& input, const PreparedProblem& problem,
              const Context& context, Growth& growth)
        : solution_(solution), input_(input), problem_(problem), context_(context), growth_(growth) {}

    void run() {
        for (std::int64_t size = input_.smallest; !growth_.stop; size = std::min(2 * size, input_.largest)) {
            try_size(size);
            if (size >= input_.largest) break;
        }
        for (int i = 0; i < most_refinements && wants_more_points(); ++i)
            if (const auto size = middle_of_steepest_gap()) try_size(*size);
    }

private:
    bool wants_more_points() const {
        return !growth_.points.empty() && count_rising(growth_.points) < wanted_rising_points;
    }

    /// Doubling leaps over the few sizes at which fast growth can be seen.
    std::optional<std::int64_t> middle_of_steepest_gap() const {
        std::vector<GrowthPoint> points = growth_.points;
        const double ceiling = startup_ceiling_ms(points);
        if (growth_.stop && !growth_.crashed()) points.push_back({growth_.stop->size, growth_.limit_ms});
        std::optional<std::int64_t> best;
        double steepest = 1;
        for (std::size_t i = 1; i < points.size(); ++i) {
            const std::int64_t middle = (points[i - 1].size + points[i].size) / 2;
            const double rise = points[i].cpu_ms / std::max(points[i - 1].cpu_ms, ceiling);
            if (rise <= steepest || tried_.contains(middle)) continue;
            steepest = rise;
            best = middle;
        }
        return best;
    }

    void try_size(std::int64_t wanted) {
        const auto [text, size] = input_.make(wanted);
        const bool is_new = tried_.insert(size).second;
        tried_.insert(wanted);
        if (!is_new || (growth_.stop && size > growth_.stop->size)) return;
        context_.progress.detail(fmt::format("{} = {}", input_.size_name, size));
        TestJob job = answer_job(problem_, {TestSettings(), text}, solution_);
        job.keep = TestJob::Keep::nothing;
        std::vector<double> times;
        while (times.size() < repeats && std::accumulate(times.begin(), times.end(), 0.0) < enough_ms_for_a_size) {
            const Outcome outcome = context_.run_one(job, Scheduling::exclusive);
            const TestResult result = test_result(outcome, solution_.limits, *solution_.program);
            if (result.verdict == Verdict::JE) throw MachineError(result.message, "", solution_.source);
            if (result.verdict == Verdict::TLE && !times.empty()) break;
            if (is_failure(result.verdict)) return stop_at({size, result.verdict, result.message});
            times.push_back(to_milliseconds(outcome.run.cpu));
        }
        // Noise only ever adds time.
        growth_.points.push_back({size, std::ranges::min(times)});
        std::ranges::sort(growth_.points, {}, &GrowthPoint::size);
    }

    void stop_at(const GrowthStop& stop) {
        if (growth_.crashed() && stop.verdict == Verdict::TLE) return;
        growth_.stop = stop;
        std::erase_if(growth_.points, [&](const GrowthPoint& point) { return point.size > stop.size; });
    }

    const BuiltProgram& solution_;
    const ScalableInput& input_;
    const PreparedProblem& problem_;
    const Context& context_;
    Growth& growth_;
    std::set<std::int64_t> tried_;
};

GrowthFit fit_with_stop(const Growth& growth) {
    GrowthFit fit = fit_growth(growth.points);
    // A curve that is far below the limit where the solution ran out of time has missed something.
    if (growth.stop && !growth.crashed() && fit.ms_at(growth.stop->size) < growth.limit_ms / 2) fit.poor = true;
    return fit;
}

}  // namespace

std::optional<ScalableInput> scalable_input(const std::function<SizedInput(std::int64_t)>& draw,
                                            std::optional<std::int64_t> most) {
    const SizedInput largest = draw(most.value_or(INT64_MAX));
    if (largest.size <= 0) return std::nullopt;
    return ScalableInput{largest.size_name, 1, largest.size, [draw](std::int64_t size) {
                             SizedInput input = draw(size);
                             return std::pair(Blob::from_bytes(std::move(input.text)), input.size);
                         }};
}

ScalableInput scalable_input(const Generation& generation, std::int64_t largest, const Context& context) {
    Tools tools(context);
    const BuiltProgram generator = tools.add(generation.generator, "generator");
    tools.build_or_throw();
    const auto make = [=, &context](std::int64_t size) {
        Strings arguments = with_seed(generation.arguments, seed);
        for (std::string& argument : arguments) argument = replace_all(argument, "{size}", std::to_string(size));
        const Outcome outcome = context.run_one(ToolJob{ProgramRun{generator.program, arguments}});
        if (const auto failure = tool_failure(outcome, generator))
            throw ProblemError("the generator failed: " + *failure,
                               "run it with the arguments: " + join(arguments, " "), generator.source);
        return std::pair(outcome.output, size);
    };
    return {"n", std::min(first_generated_size, largest), largest, make};
}

void measure_growth(const PreparedProblem& problem, const std::vector<Submission>& submissions,
                    const ScalableInput& input, const Context& context, std::vector<Growth>& results) {
    for (const BuiltProgram& solution : build_submissions(submissions, problem.limits, false, context)) {
        const auto& failure = solution.failure;
        if (failure && failure->verdict == Verdict::JE) throw MachineError(failure->message, "", solution.source);
        Growth growth{solution.id, input.size_name, input.largest, to_milliseconds(solution.limits.time)};
        context.progress.begin("timing " + solution.id, 0);
        if (failure)
            growth.stop = GrowthStop{0, failure->verdict, failure->message};
        else
            SizeSweep(solution, input, problem, context, growth).run();
        if (!growth.points.empty()) growth.fit = fit_with_stop(growth);
        results.push_back(std::move(growth));
    }
}

}  // namespace gavel
