/* global element, fill, badge, card, table, folded, verdictBadge, count, figure */
/* exported scoresCard */

function skipReason(problem, solution, group) {
    const failed = group.needs.filter(needed => solution.groups[needed].verdict !== "AC");
    const names = (failed.length ? failed : group.needs).map(needed => problem.groups[needed].name);
    return names.length ? `skipped: needs ${names.join(", ")}` : "skipped after a failure";
}

function groupScore(problem, solution, index) {
    const result = solution.groups[index], group = problem.groups[index];
    if (!result) return "–";
    if (result.verdict === "SKIPPED") return element("span.note", skipReason(problem, solution, group));
    if (result.verdict !== "AC") return [result.score && `${figure(result.score)} `, verdictBadge(result.verdict)];
    const isPartial = group.best !== null && result.score !== group.best;
    return badge(group.best === 0 ? "AC" : figure(result.score), isPartial ? "caution" : "good");
}

function scoresCard(problem) {
    if (!problem.groups.length) return null;
    const shown = [...problem.groups.keys()].filter(i => i && problem.groups[i].tests.length);
    const best = group => group.best === null ? "" : figure(group.best);
    const names = shown.map(i => problem.groups[i].name);
    const scores = table(["Solution", ">Total", ...names.map(name => `>${name}`)], [
        [element("span.note", "best possible"), ...[0, ...shown].map(i => best(problem.groups[i]))],
        ...problem.solutions.map(solution => [solution.name,
            element("strong", solution.score === null ? "–" : figure(solution.score)),
            ...shown.map(i => groupScore(problem, solution, i))])]);
    // On a narrow page the cells wrap, and each needs its own heading.
    scores.classList.add("scores");
    for (const row of scores.querySelectorAll("tbody tr"))
        ["Total", ...names].forEach((name, i) => fill(row.cells[i + 1], {"data-heading": name}, []));
    const testsOf = group => folded(`${group.name}: ${count(group.tests.length, "test")}`,
        element("p.members", group.tests.map(test => problem.tests[test]).join(", ")));
    return card("Score by group", scores, shown.map(i => testsOf(problem.groups[i])));
}
