
#include <thread>

#include "base/value.hpp"
#include "report/renderers.hpp"

namespace gavel {
namespace {

/// Names hold no revision, baseline name or date, so that two exports can be matched by them.
class BenchmarkList {
public:
    /// The first figure for a name stands.
    void add(std::string name, double cost, Metric metric, std::size_t runs, const std::string& label = {}) {
        const bool counted = metric == Metric::instructions;
        if (counted) name += "/instructions";
        if (!names_.insert(name).second) return;
        // The format's tools compare only times, so an instruction stands as a nanosecond.
        const double time = counted ? cost : cost * 1000;
        Value entry = Value::map({{"name", name},
                                  {"family_index", names_.size() - 1},
                                  {"per_family_instance_index", 0},
                                  {"run_name", name},
                                  {"run_type", "iteration"},
                                  {"repetitions", 1},
                                  {"repetition_index", 0},
                                  {"threads", 1},
                                  {"iterations", runs},
                                  {"real_time", time},
                                  {"cpu_time", time},
                                  {"time_unit", counted ? "ns" : "us"}});
        if (counted) entry.set("instructions", cost);
        if (!label.empty()) entry.set("label", label);
        entries_.push(std::move(entry));
    }

    const Value& entries() const { return entries_; }

private:
    std::set<std::string> names_;
    Value entries_ = Value::list();
};

void add_bench(const BenchResult& bench, BenchmarkList& list) {
    for (const TimingComparison& each : bench.comparisons)
        for (const TestCosts& test : each.tests) {
            const std::string name = each.candidate + "/" + test.name;
            const std::size_t runs = std::max<std::size_t>(each.pairs, 1);
            list.add(name, test.candidate, each.metric, runs);
            list.add("baseline/" + name, test.baseline, each.metric, runs, each.baseline);
        }
    for (const Measurement& each : bench.measurements)
        for (const TestFigures& test : each.tests)
            list.add(each.path + "/" + test.name, test.cpu_ms, Metric::cpu, each.rounds);
    for (const Growth& each : bench.growth)
        for (const GrowthPoint& point : each.points)
            list.add(fmt::format("{}/size:{}", each.path, point.size), point.cpu_ms, Metric::cpu, 1);
}

}  // namespace

std::string render_google_benchmark(const Report& report) {
    BenchmarkList list;
    if (report.bench) add_bench(*report.bench, list);
    const Value context = Value::map({{"date", now_in_utc() + "+00:00"},
                                      {"executable", "gavel"},
                                      {"num_cpus", std::thread::hardware_concurrency()},
                                      {"json_schema_version", 1}});
    return to_json(Value::map({{"context", context}, {"benchmarks", list.entries()}}), true) + '\n';
}

}  // namespace gavel
