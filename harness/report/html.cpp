#include <kainjow/mustache.hpp>

#include "base/digest.hpp"
#include "base/resources.hpp"
#include "report/evidence.hpp"
#include "report/html_data.hpp"
#include "report/paint.hpp"
#include "report/renderers.hpp"

namespace gavel {
namespace {

/// In the order in which they run, as one script.
constexpr const char* scripts[] = {"elements.js", "plot.js",  "evidence.js", "grid.js",    "flame.js", "scores.js",
                                   "problem.js",  "audit.js", "marks.js",    "timings.js", "report.js"};

/// How a content security policy names the one text that it allows.
std::string policy_hash(std::string_view text) {
    return "sha256-" + sha256_base64(text);
}

Value page_data(const Report& report) {
    Value diagnostics = Value::list();
    for (const Diagnostic& each : report.diagnostics)
        diagnostics.push(Value::map({{"is_error", each.severity == Severity::error},
                                     {"message", page_text(each.message)},
                                     {"file", page_text(each.file.text())},
                                     {"line", each.line},
                                     {"help", page_text(each.help)}}));

    Value data = Value::map({{"status", exit_status(report)},
                             {"isolation", report.isolation},
                             {"has_promises", report.command == "judge"},
                             {"diagnostics", diagnostics},
                             {"remarks", Value::list(report.remarks, page_text)}});
    data.set("problems", page_problems(report.problems));
    if (report.stress) data.set("stress", page_stress(*report.stress));
    if (report.audit) data.set("audit", page_audit(*report.audit));
    if (report.marks) data.set("marks", page_marks(*report.marks, report.problems.front()));
    if (report.bench) data.set("bench", page_bench(*report.bench));
    if (report.bisect) data.set("bisect", Value::list(bisect_lines(*report.bisect), page_text));
    const auto program_row = [](const VerifiedProgram& each) {
        return Strings{page_text(each.path), each.status, page_text(each.url)};
    };
    if (report.verified) data.set("programs", Value::list(*report.verified, program_row));
    if (report.history) data.set("history", page_history(*report.history));
    return data;
}

}  // namespace

std::string render_html(const Report& report) {
    const std::string style(resource("report.css"));
    std::string script = "\"use strict\";\n";
    for (const char* name : scripts) script += resource(name);

    kainjow::mustache::data fields;
    fields.set("command", report.command);
    fields.set("style", style);
    fields.set("style_hash", policy_hash(style));
    fields.set("script", script);
    fields.set("script_hash", policy_hash(script));
    fields.set("data", embedded_json(page_data(report)));
    return kainjow::mustache::mustache(std::string(resource("report.html"))).render(fields);
}

Value page_stress(const StressResult& stress) {
    Value failures = Value::list();
    for (const StressFailure& failure : stress.failures) {
        const auto& evidence = failure.result.evidence;
        failures.push(
            Value::map({{"path", page_text(failure.path)},
                        {"verdict", verdict_name(failure.result.verdict)},
                        {"message", page_text(failure.result.message)},
                        {"input", page_excerpt(evidence ? evidence->input : Excerpt{page_text(failure.input)})},
                        {"evidence", evidence ? page_evidence(*evidence) : Value()},
                        {"bytes", failure.input.size()},
                        {"found_bytes", failure.found_bytes},
                        {"saved", page_text(failure.input_file)},
                        {"rerun", page_text(failure.rerun_command)}}));
    }
    // The seed is text, since JavaScript would round it.
    return Value::map({{"seed", std::to_string(stress.seed)},
                       {"iterations", stress.iterations},
                       {"distinct_inputs", stress.checked_inputs > 0 ? stress.checked_inputs : stress.distinct_inputs},
                       {"seconds", stress.seconds},
                       {"exhausted", stress.exhausted},
                       {"is_checked", stress.has_reference || stress.has_referee},
                       {"has_checker", stress.has_referee},
                       {"solutions", Value::list(stress.solutions, page_text)},
                       {"failures", failures}});
}

namespace {

constexpr std::size_t longest_text = 4000;

std::string visible(std::string_view bytes) {
    Strings lines;
    for (const std::string& line : split(bytes, '\n')) lines.push_back(printable_line(line));
    return join(lines, "\n");
}

std::string end_of_text(std::string_view bytes) {
    if (bytes.size() <= longest_text) return visible(bytes);
    return "…" + visible(bytes.substr(start_of_character(bytes, bytes.size() - longest_text)));
}

}  // namespace

std::string embedded_json(const Value& value) {
    return replace_all(to_json(value), "<", "\\u003c");
}

std::string page_text(std::string_view bytes) {
    const std::size_t end = start_of_character(bytes, longest_text);
    return visible(bytes.substr(0, end)) + (end < bytes.size() ? "…" : "");
}

Value page_excerpt(const Excerpt& excerpt) {
    const std::string_view text = excerpt.text;
    const std::size_t mark = start_of_character(text, excerpt.mark.value_or(text.size()));
    Value value = Value::map({{"text", visible(text.substr(0, mark))}, {"line", excerpt.first_line}});
    if (excerpt.mark) value.set("from_mark", visible(text.substr(mark)));
    if (excerpt.cut_before) value.set("cut_before", true);
    if (excerpt.cut_after) value.set("cut_after", true);
    return value;
}

Value page_evidence(const Evidence& evidence) {
    Value value = Value::map();
    if (!evidence.interactive) {
        value.set("output", page_excerpt(evidence.output));
        if (evidence.answer) value.set("answer", page_excerpt(*evidence.answer));
    }
    if (!evidence.errors.empty()) value.set("errors", end_of_text(evidence.errors));
    if (!evidence.dialogue.empty()) value.set("dialogue", end_of_text(evidence.dialogue));
    if (!evidence.hint.empty()) value.set("hint", page_text(evidence.hint));
    return value;
}

}  // namespace gavel
