#include "base/value.hpp"
#include "report/renderers.hpp"

// Lists are moved into place with `set`, because a braced list would copy the whole tree at each level.
namespace gavel {
namespace {

constexpr int schema_version = 1;

Value test_value(const std::string& name, const TestResult& test) {
    Value value = Value::map({{"name", name},
                              {"verdict", verdict_name(test.verdict)},
                              {"cpu_ms", to_milliseconds(test.cpu)},
                              {"wall_ms", to_milliseconds(test.wall)},
                              {"memory_kib", test.memory_bytes / kib},
                              {"message", test.message},
                              {"close", test.close}});
    if (!test.worker.empty()) value.set("worker", test.worker);
    if (test.score) value.set("score", *test.score);
    if (const auto& failing = test.failing_case) {
        Value found = Value::map({{"number", failing->number}, {"input", failing->input}});
        if (!failing->fails_alone) found.set("passes_alone", true);
        value.set("case", std::move(found));
    }
    return value;
}

Value solution_value(const SolutionResult& solution, const ProblemResult& problem) {
    const Strings& test_names = problem.test_names;
    Value value =
        Value::map({{"path", solution.path},
                    {"language", solution.language},
                    {"verdict", verdict_name(solution.verdict)},
                    {"expected", solution.expected},
                    {"as_expected", solution.as_expected},
                    {"score", solution.score},
                    {"first_failure", solution.first_failure ? Value(test_names.at(*solution.first_failure)) : Value()},
                    {"message", solution.message}});
    if (!solution.warnings.empty()) value.set("warnings", solution.warnings);
    Strings caught_by;
    for (const std::size_t test : solution.caught_by) caught_by.push_back(test_names[test]);
    if (!caught_by.empty()) value.set("caught_by", caught_by);
    Value groups = Value::list();
    for (std::size_t i = 1; i < solution.groups.size(); ++i)
        groups.push(Value::map({{"name", problem.groups[i].name},
                                {"verdict", verdict_name(solution.groups[i].verdict)},
                                {"score", solution.groups[i].score}}));
    if (!solution.groups.empty()) value.set("groups", std::move(groups));
    std::vector<Value> tests;
    tests.reserve(solution.tests.size());
    for (std::size_t i = 0; i < solution.tests.size(); ++i)
        tests.push_back(test_value(test_names.at(i), solution.tests[i]));
    value.set("tests", Value::list(std::move(tests)));
    return value;
}

Value problem_value(const ProblemResult& problem) {
    const Value limits = Value::map({{"time_ms", to_milliseconds(problem.limits.time)},
                                     {"memory_mib", static_cast<double>(problem.limits.memory_bytes) / mib}});
    Value value = Value::map({{"name", problem.name}, {"limits", limits}});
    value.set("solutions",
              Value::list(problem.solutions, [&](const auto& each) { return solution_value(each, problem); }));
    return value;
}

Value comparison_value(const FileComparison& comparison) {
    return Value::map({{"output", comparison.output_path},
                       {"answer", comparison.answer_path},
                       {"verdict", verdict_name(comparison.verdict)},
                       {"message", comparison.message}});
}

Value capabilities_value(const std::vector<Capability>& capabilities) {
    Value list = Value::list();
    for (const auto& [name, available, version, problem, remedy] : capabilities)
        list.push(Value::map({{"name", name},
                              {"available", available},
                              {"version", version},
                              {"problem", problem},
                              {"remedy", remedy}}));
    return list;
}

Value stress_value(const StressResult& stress) {
    const auto path_or_null = [](const std::string& path) { return path.empty() ? Value() : Value(path); };
    Value failures = Value::list();
    for (const StressFailure& failure : stress.failures)
        failures.push(Value::map({{"path", failure.path},
                                  {"verdict", verdict_name(failure.result.verdict)},
                                  {"message", failure.result.message},
                                  {"input_file", path_or_null(failure.input_file)},
                                  {"answer_file", path_or_null(failure.answer_file)},
                                  {"needs_sanitizers", failure.needs_sanitizers}}));
    Value slowest;
    if (stress.slowest)
        slowest = Value::map({{"path", stress.slowest->path},
                              {"cpu_ms", to_milliseconds(stress.slowest->cpu)},
                              {"input_file", path_or_null(stress.slowest->input_file)}});
    return Value::map({{"iterations", stress.iterations},
                       {"distinct_inputs", stress.distinct_inputs},
                       {"seconds", stress.seconds},
                       {"seed", stress.seed},
                       {"exhausted", stress.exhausted},
                       {"cases", stress.cases},
                       {"checked_inputs", stress.checked_inputs},
                       {"rejected_inputs", stress.rejected},
                       {"suspect_inputs", stress.suspect},
                       {"largest_size", stress.largest.size},
                       {"largest_checked_size", stress.largest_checked.size},
                       {"slowest", slowest},
                       {"failures", failures}});
}

Value growth_value(const Growth& growth) {
    Value points = Value::list(), fit, stop;
    for (const auto& [size, cpu_ms] : growth.points) points.push(Value::map({{"size", size}, {"cpu_ms", cpu_ms}}));
    if (growth.fit)
        fit = Value::map({{"class", growth_name(growth.fit->growth)},
                          {"startup_ms", growth.fit->startup_ms},
                          {"factor_ms", growth.fit->factor_ms},
                          {"error", growth.fit->error},
                          {"flat", growth.fit->flat},
                          {"poor", growth.fit->poor}});
    if (growth.stop)
        stop = Value::map({{"size", growth.stop->size},
                           {"verdict", verdict_name(growth.stop->verdict)},
                           {"message", growth.stop->message}});
    const auto time = growth.ms_at_largest();
    return Value::map({{"path", growth.path},
                       {"size_name", growth.size_name},
                       {"largest_size", growth.largest_size},
                       {"limit_ms", growth.limit_ms},
                       {"points", points},
                       {"fit", fit},
                       {"stop", stop},
                       {"ms_at_largest", time},
                       {"predicted", time && !growth.reached_largest()}});
}

Value functions_value(const Profile& profile) {
    return Value::list(profile.functions, [&](const FunctionCost& each) {
        Value value = Value::map({{"name", each.name}, {"file", each.file}, {"line", each.line}});
        if (profile.is_difference) value.set("baseline", each.baseline);
        value.set(profile.is_difference ? "candidate" : "cost", each.candidate);
        return value;
    });
}

Value with_functions(Value value, const std::optional<Profile>& profile) {
    if (profile) value.set("functions", functions_value(*profile));
    return value;
}

Value audit_value(const AuditResult& audit) {
    const auto finding_value = [](const AuditFinding& each) {
        return Value::map({{"kind", kind_name(each.kind)},
                           {"message", each.message},
                           {"path", each.path},
                           {"input_file", each.input_file},
                           {"output_file", each.output ? Value(each.output_file) : Value()},
                           {"line", each.change ? Value(each.change->number) : Value()},
                           {"problem", each.problem}});
    };
    const MutantCounts& mutants = audit.mutants;
    return Value::map(
        {{"seed", audit.seed},
         {"mutants", Value::map({{"tried", mutants.tried}, {"killed", mutants.killed}, {"exposed", mutants.exposed}})},
         {"findings", Value::list(audit.findings, finding_value)}});
}

Value students_value(const ClassMarks& marks) {
    return Value::list(marks.students, [&](const Student& each) {
        return Value::map({{"student", each.name},
                           {"id", each.id.empty() ? Value() : Value(each.id)},
                           {"mark", each.mark},
                           {"out_of", marks.out_of},
                           {"status", each.status},
                           {"late", each.is_late},
                           {"files", each.files},
                           {"same_as", each.same_as},
                           {"notes", each.notes}});
    });
}

Value batch_value(const BatchResult& batch) {
    Value verdicts = Value::map(), pass_at = Value::map();
    for (const auto& [verdict, count] : batch.verdicts) verdicts.set(verdict, count);
    for (const auto& [k, chance] : batch.pass_at) pass_at.set(std::to_string(k), chance);
    return Value::map({{"submissions", batch.submissions},
                       {"accepted", batch.accepted()},
                       {"verdicts", verdicts},
                       {"pass_at", pass_at}});
}

Value bisect_value(const BisectResult& bisect) {
    return Value::map({{"commits", Value::list(bisect.commits, [](const GitState& each) { return each.commit; })},
                       {"reason", bisect.reason.empty() ? Value() : Value(bisect.reason)},
                       {"ratio", bisect.ratio}});
}

Value program_value(const VerifiedProgram& program) {
    return Value::map({{"path", program.path},
                       {"url", program.url.empty() ? Value() : Value(program.url)},
                       {"status", program.status}});
}

Value bench_value(const BenchResult& bench) {
    Value comparisons = Value::list(), measurements = Value::list();
    for (const TimingComparison& each : bench.comparisons) {
        Value tests = Value::list();
        for (const auto& [name, baseline, candidate] : each.tests)
            tests.push(Value::map({{"name", name}, {"baseline", baseline}, {"candidate", candidate}}));
        comparisons.push(with_functions(Value::map({{"baseline", each.baseline},
                                                    {"candidate", each.candidate},
                                                    {"metric", each.metric == Metric::cpu ? "cpu" : "instructions"},
                                                    {"ratio", each.estimate.ratio},
                                                    {"interval", Value::list({each.estimate.low, each.estimate.high})},
                                                    {"pairs", each.pairs},
                                                    {"result", change_name(each.change)},
                                                    {"memory_ratio", each.memory_ratio()},
                                                    {"memory_regressed", each.memory_regressed()},
                                                    {"too_short", each.too_short},
                                                    {"tests", tests}}),
                                        each.profile));
    }
    for (const Measurement& each : bench.measurements)
        measurements.push(with_functions(
            Value::map({{"path", each.path}, {"cpu_ms", each.cpu_ms}, {"memory_kib", each.memory_kib}}), each.profile));
    return Value::map({{"comparisons", comparisons},
                       {"measurements", measurements},
                       {"growth", Value::list(bench.growth, growth_value)}});
}

Value record_value(const HistoryRecord& record) {
    Value value = Value::map({{"name", record.name},
                              {"time", record.time},
                              {"commit", record.commit},
                              {"dirty", record.dirty},
                              {"path", record.path},
                              {"problem", record.problem},
                              {"machine", record.machine},
                              {"compiler", record.compiler},
                              {"flags", all_flags(record)},
                              {"cpu_ms", record.cpu_ms},
                              {"level_ms", record.level_ms},
                              {"memory_kib", record.memory_kib}});
    Value tests = Value::list();
    for (const TestFigures& test : record.tests)
        tests.push(Value::map({{"name", test.name}, {"cpu_ms", test.cpu_ms}, {"memory_kib", test.memory_kib}}));
    value.set("tests", std::move(tests));
    return value;
}

Value history_value(const HistoryResult& history) {
    std::vector<Value> entries(history.records.size());
    for (const Trend& trend : history.trends) {
        for (const TrendPoint& point : trend.points) {
            Value& entry = entries[point.record] = record_value(history.records[point.record]);
            entry.set("shift", point.shift);
            entry.set("changed", point.changed);
        }
    }
    return Value::list(std::move(entries));
}

Value validation_value(const std::vector<InputCheck>& checks) {
    Value list = Value::list();
    for (const auto& [path, rejection] : checks)
        list.push(Value::map({{"path", path},
                              {"legal", !rejection},
                              {"line", rejection ? rejection->line : 0},
                              {"message", rejection ? rejection->message : ""}}));
    return list;
}

Value diagnostic_value(const Diagnostic& diagnostic) {
    return Value::map({{"severity", diagnostic.severity == Severity::error ? "error" : "warning"},
                       {"message", diagnostic.message},
                       {"file", diagnostic.file.text()},
                       {"line", diagnostic.line},
                       {"help", diagnostic.help}});
}

}  // namespace

std::string render_json(const Report& report) {
    Value root = Value::map({{"schema", schema_version},
                             {"command", report.command},
                             {"ok", exit_status(report) == 0},
                             {"isolation", report.isolation}});
    root.set("problems", Value::list(report.problems, problem_value));
    if (report.comparison) root.set("comparison", comparison_value(*report.comparison));
    if (report.machine) {
        root.set("tiers", capabilities_value(report.machine->tiers));
        root.set("languages", capabilities_value(report.machine->languages));
    }
    if (report.validation) root.set("inputs", validation_value(*report.validation));
    if (report.spec) root.set("spec", Value::map({{"text", report.spec->text}, {"guesses", report.spec->guesses}}));
    if (const auto& bundle = report.bundle)
        root.set(
            "bundle",
            Value::map({{"text", bundle->text}, {"files", bundle->files}, {"compile_error", bundle->compile_error}}));
    if (report.verified) root.set("verify", Value::map({{"programs", Value::list(*report.verified, program_value)}}));
    if (report.audit) root.set("audit", audit_value(*report.audit));
    if (report.marks) root.set("students", students_value(*report.marks));
    if (report.batch) root.set("batch", batch_value(*report.batch));
    if (report.bisect) root.set("bisect", bisect_value(*report.bisect));
    if (report.stress) root.set("stress", stress_value(*report.stress));
    if (report.bench) root.set("bench", bench_value(*report.bench));
    if (report.history) root.set("history", history_value(*report.history));
    root.set("diagnostics", Value::list(report.diagnostics, diagnostic_value));
    return to_json(root) + '\n';
}

}  // namespace gavel
