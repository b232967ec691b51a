/* global element, fill, note, badge, card, table, problemView, summaryCard */
/* global stressView, auditView, marksView, benchView, historyView */

function diagnosticView({is_error, message, file, line, help}) {
    return element("div.diagnostic",
        element("p.entry", is_error ? badge("error", "bad") : badge("warning", "caution"),
            element("span.message", message)),
        file && note(line ? `${file}:${line}` : file), help && note(help));
}

function showReport(data) {
    const isUndecided = data.bench && (data.bench.comparisons.some(each => each.change === "inconclusive") ||
        data.bench.growth.some(each => each.fit && each.fit.poor && !each.fit.flat));
    const outcomes = {0: isUndecided ? ["? undecided", "caution"] : [data.marks ? "✓ marked" : "✓ passed", "good"],
        1: ["✗ failed", "bad"], 130: ["interrupted", "caution"]};
    fill(document.querySelector("header"), {}, [
        !(data.history && data.status === 0) && badge(...outcomes[data.status] || ["✗ error", "bad"]),
        !data.history && element("span.note", `isolation: ${data.isolation}`)]);
    // Before it times them, bench checks the solutions, which is worth showing only if one fails.
    const problems = data.problems.filter(
        problem => !data.bench || problem.solutions.some(each => each.verdict !== "AC"));
    const diagnostics = (title, list) => list.length && card(title, list.map(diagnosticView));
    const views = problems.map((problem, index) => problemView(problem, index, Boolean(data.marks)));
    fill(document.querySelector("main"), {}, [
        diagnostics("Errors", data.diagnostics.filter(each => each.is_error)),
        data.bisect && card("Bisect", data.bisect.map(line => element("p.message", line))),
        data.programs && card("Test programs", table(["Program", "Status", "Problem"], data.programs)),
        data.has_promises && problems.length && summaryCard(problems),
        data.marks && marksView(data.marks),
        views,
        data.audit && auditView(data.audit),
        data.stress && stressView(data.stress, data.status <= 1),
        data.bench && benchView(data.bench),
        data.history && historyView(data.history),
        diagnostics("Warnings", data.diagnostics.filter(each => !each.is_error)),
        data.remarks.map(remark => note(remark)),
    ]);
}

addEventListener("beforeprint",
    () => document.querySelectorAll("details").forEach(each => each.setAttribute("open", "")));
showReport(JSON.parse(document.getElementById("data").textContent));
