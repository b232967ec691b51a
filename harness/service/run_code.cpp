// SandboxFusion's call, with its fields and its defaults.
#include <fmt/core.h>

#include <csignal>
#include "base/digest.hpp"
#include "service/routes.hpp"

namespace gavel {
namespace {

constexpr std::uint64_t memory_when_unlimited = 4 * gib;

CodeRun read_code_run(const Value& body) {
    constexpr double usual_seconds = 10, most_seconds = 1e6;
    body.allow_keys(split_words("code language stdin files fetch_files compile_timeout run_timeout memory_limit_MB"));
    const double seconds = body["run_timeout"].number_or(usual_seconds),
                 megabytes = body["memory_limit_MB"].number_or(-1);
    if (seconds <= 0 || seconds > most_seconds || megabytes > most_seconds)
        throw RequestError("run_timeout or memory_limit_MB is out of range");
    CodeRun run{body.at("language").text(), body.at("code").text(), body["stdin"].text_or("")};
    run.wall_time = from_seconds(seconds);
    run.limits = {run.wall_time, megabytes > 0 ? static_cast<std::uint64_t>(megabytes * mib) : memory_when_unlimited,
                  longest_served_output};
    for (const auto& [name, content] : body["files"].members()) {
        const auto bytes = from_base64(content.text_or(""));
        if (!bytes) throw RequestError(fmt::format("the file '{}' is not Base64", name));
        if (content) run.files.push_back({name, Blob::from_bytes(*bytes)});
    }
    for (const Value& name : body["fetch_files"].items()) run.wanted_files.push_back(name.text());
    return run;
}

Value step_value(const char* status, Duration time, std::optional<int> code, const std::string& output,
                 const std::string& errors) {
    return Value::map({{"status", status},
                       {"execution_time", to_seconds(time)},
                       {"return_code", code},
                       {"stdout", output},
                       {"stderr", errors}});
}

/// As Python gives it, a signal is negative.
Value run_value(const CodeResult& result) {
    const Outcome& outcome = result.outcome;
    const ProcessFacts& run = outcome.run;
    if (result.verdict == Verdict::TLE)
        return step_value("TimeLimitExceeded", run.wall, std::nullopt, outcome.output.read(), outcome.errors);
    const int code = run.signal                                         ? -run.signal
                     : run.exit_code == 0 && is_failure(result.verdict) ? -SIGKILL
                                                                        : run.exit_code;
    return step_value("Finished", run.wall, code, outcome.output.read(), outcome.errors);
}

}  // namespace

JsonReply run_code_error(int status, const std::string& message) {
    return {status,
            Value::map({{"detail", Value::list({Value::map(
                                       {{"type", "value_error"}, {"loc", Strings{"body"}}, {"msg", message}})})}})};
}

JsonReply answer_run_code(const Value& body, JudgeService& service) {
    const CodeRun run = read_code_run(body);
    const CodeResult result = service.run(run);
    const Outcome& outcome = result.outcome;
    const bool is_judged = result.verdict != Verdict::JE,
               is_past_limit = result.verdict == Verdict::MLE || result.verdict == Verdict::OLE;
    Value files = Value::map();
    for (const NamedBlob& file : outcome.files) files.set(file.name, to_base64(file.content.read()));
    return {200,
            Value::map(
                {{"status", !is_judged                   ? "SandboxError"
                            : is_failure(result.verdict) ? "Failed"
                                                         : "Success"},
                 {"message",
                  !is_judged || is_past_limit || outcome.run.was_refused_a_process ? explain(outcome, run.limits) : ""},
                 {"compile_result", is_judged && result.is_compiled
                                        ? step_value("Finished", result.build_time, outcome.compile_error ? 1 : 0, "",
                                                     outcome.compile_error.value_or(""))
                                        : Value()},
                 {"run_result", is_judged && !outcome.compile_error ? run_value(result) : Value()},
                 {"executor_pod_name", Value()},
                 {"files", files}})};
}

}  // namespace gavel
