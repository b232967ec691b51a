
#include <kainjow/mustache.hpp>

#include "base/digest.hpp"
#include "base/resources.hpp"
#include "report/html_data.hpp"
#include "report/renderers.hpp"

namespace gavel {
namespace {

/// In the order in which they run, as one script.
constexpr const char* scripts[] = {"elements.js", "plot.js",    "evidence.js", "grid.js",
                                   "problem.js",  "timings.js", "report.js"};

/// How a content security policy names the one text that it allows.
std::string policy_hash(std::string_view text) {
    return "sha256-" + sha256_base64(text);
}

Value page_data(const Report& report) {
    Value diagnostics = Value::list(), remarks = Value::list();
    for (const Diagnostic& each : report.diagnostics)
        diagnostics.push(Value::map({{"is_error", each.severity == Severity::error},
                                     {"message", page_text(each.message)},
                                     {"file", page_text(each.file)},
                                     {"line", each.line},
                                     {"help", page_text(each.help)}}));
    for (const std::string& remark : report.remarks) remarks.push(page_text(remark));
    Value data = Value::map({{"status", report.exit_status},
                             {"isolation", report.isolation},
                             {"diagnostics", diagnostics},
                             {"remarks", remarks}});
    data.set("problems", page_problems(report.problems));
    if (report.stress) data.set("stress", page_stress(*report.stress));
    if (report.bench) data.set("bench", page_bench(*report.bench));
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

}  // namespace gavel
