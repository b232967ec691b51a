/* global element, note, badge, card, evidenceView */
/* exported auditView */

function changeView({line, before, after}) {
    const row = (tone, sign, text) => element(`div.line.differs.${tone}`,
        element("span.gutter", `${line} ${sign}`), element("span.text", text));
    return element("div.excerpt.change", row("good", "−", before), row("bad", "+", after));
}

function auditView(audit) {
    const findingCard = finding => card(
        [badge(finding.kind, "bad"), finding.problem, element("span.note", finding.path)],
        element("p.message", finding.message),
        finding.change && changeView(finding.change),
        evidenceView(finding.input, finding.evidence),
        note(`Saved as ${finding.saved}`));
    return [element("h2", "Audit"), note(audit.summary), audit.findings.map(findingCard)];
}
