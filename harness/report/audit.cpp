#include <fmt/core.h>

#include "check/excerpt.hpp"
#include "report/evidence.hpp"
#include "report/html_data.hpp"
#include "report/renderers.hpp"

namespace gavel {
namespace {

Excerpt start_of_text(const std::string& text) {
    MemoryReader reader(text);
    return take_excerpt(reader);
}

std::string finding_section(const AuditFinding& finding, const Style& style) {
    constexpr std::size_t most_lines = 6;
    std::string text = paint(fmt::format("✗ {}: {} in {}", printable_line(finding.problem), kind_name(finding.kind),
                                         printable_line(finding.path)),
                             Tone::bad, style) +
                       '\n' + render_message(finding.message, style);
    if (finding.change)
        text += render_field(fmt::format("line {}", finding.change->number),
                             {paint("- " + printable_line(finding.change->before), Tone::good, style),
                              paint("+ " + printable_line(finding.change->after), Tone::bad, style)},
                             style);
    text += finding.evidence
                ? render_evidence(*finding.evidence, Shown::everything, style)
                : render_field("input", excerpt_lines(start_of_text(finding.input), most_lines, style), style);
    if (finding.output)
        text += render_field("output", excerpt_lines(start_of_text(*finding.output), most_lines, style), style);
    Strings saved{printable_line(finding.input_file)};
    if (finding.output) saved.push_back(printable_line(finding.output_file));
    return text + render_field("saved", saved, style) + '\n';
}

std::string audit_summary(const AuditResult& audit) {
    const MutantCounts& mutants = audit.mutants;
    return fmt::format("{} in {}. Of {}, the tests killed {} and a new input exposed {}. The seed was {}.",
                       audit.findings.empty() ? "No hole found" : count_of(audit.findings.size(), "hole"),
                       count_of(audit.problems, "problem"), count_of(mutants.tried, "mutant"), mutants.killed,
                       mutants.exposed, audit.seed);
}

}  // namespace

std::string render_audit(const AuditResult& audit, bool completed, const Style& style) {
    std::string text;
    for (const AuditFinding& finding : audit.findings) text += finding_section(finding, style);
    const bool is_clean = completed && audit.findings.empty();
    return text + (is_clean ? paint("✓ ", Tone::good, style) : paint("✗ ", Tone::bad, style)) +
           (completed ? "" : "Not finished. ") + audit_summary(audit) + '\n';
}

Value page_audit(const AuditResult& audit) {
    const auto finding_value = [](const AuditFinding& finding) {
        Value evidence = finding.evidence ? page_evidence(*finding.evidence) : Value::map();
        if (finding.output) evidence.set("output", page_excerpt(start_of_text(*finding.output)));
        Value value = Value::map({{"kind", kind_name(finding.kind)},
                                  {"problem", page_text(finding.problem)},
                                  {"path", page_text(finding.path)},
                                  {"message", page_text(finding.message)},
                                  {"input", page_excerpt(start_of_text(finding.input))},
                                  {"evidence", evidence},
                                  {"saved", page_text(finding.input_file)}});
        if (const auto& change = finding.change)
            value.set("change", Value::map({{"line", change->number},
                                            {"before", page_text(change->before)},
                                            {"after", page_text(change->after)}}));
        return value;
    };
    return Value::map({{"summary", audit_summary(audit)}, {"findings", Value::list(audit.findings, finding_value)}});
}

}  // namespace gavel
