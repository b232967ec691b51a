/* global element, note, badge, card, table, verdicts, verdictBadge, count, duration, memory, figure */
/* global Grid, shape, logScale, stripPlot, across */
/* exported problemView */

const mostNamedTests = 12;

/** Gives each solution its verdicts as a list, and a name without the folders that all of them share. */
function unpack(problem) {
    const paths = problem.solutions.map(solution => solution.path);
    let shared = (paths[0] || "").replace(/[^/]*$/, "");
    while (!paths.every(path => path.startsWith(shared))) shared = shared.replace(/[^/]*\/$/, "");
    for (const solution of problem.solutions) {
        const names = solution.verdicts.split(",");
        solution.verdicts = problem.tests.map((_, test) => names[test] || "SKIPPED");
        solution.name = solution.path.slice(shared.length);
    }
}

/** Runs of one verdict that fall on one spot are drawn once. */
function timeMarks(problem, solution, scale) {
    const marks = new Map();
    solution.verdicts.forEach((verdict, test) => {
        const ms = solution.cpu_us[test] / 1000, spot = `${verdict} ${Math.round(scale.share(ms) * 100)}`;
        if (verdict === "SKIPPED" || marks.has(spot)) return;
        const [, , tone] = verdicts[verdict], kind = ["AC", "UNCHECKED"].includes(verdict) ? "dot" : "ring";
        const title = shape("title", {}, `${problem.tests[test]}: ${verdict}, ${duration(ms)}`);
        marks.set(spot, shape("circle", {cx: across(scale, ms), cy: "50%", r: 4.5, class: `${kind} ${tone}`}, title));
    });
    const ownLimit = across(scale, solution.limit_ms);
    return [...marks.values(), solution.limit_ms !== problem.limit_ms &&
        shape("line", {x1: ownLimit, x2: ownLimit, y1: "15%", y2: "85%", class: "interval"},
            shape("title", {}, `its own limit, ${duration(solution.limit_ms)}`))];
}

function marginNote(margin) {
    const file = path => path.split("/").pop();
    return note(`The slowest solution in time takes ${duration(margin.accepted_ms)} (${file(margin.accepted_path)}).`,
        margin.too_slow_path && ` The fastest too-slow one takes ${margin.is_lower_bound ? "at least " : ""}` +
            `${duration(margin.too_slow_ms)} (${file(margin.too_slow_path)}).`);
}

function timesCard(problem) {
    const ran = problem.solutions.filter(solution => solution.verdicts.some(verdict => verdict !== "SKIPPED"));
    if (!ran.length) return null;
    const slowest = solution => solution.cpu_us.reduce((a, b) => Math.max(a, b), 0) / 1000;
    const top = Math.max(problem.limit_ms, ...ran.map(slowest), ...ran.map(solution => solution.limit_ms));
    const scale = logScale(0.1, top * 2, duration);
    return card("CPU time of each test",
        stripPlot(scale, problem.limit_ms, `limit ${duration(problem.limit_ms)}`, ran.map(solution => (
            {name: solution.name, marks: timeMarks(problem, solution, scale), value: duration(slowest(solution))}))),
        note("A ring is a failed run. The figure is the slowest run."),
        problem.margin && marginNote(problem.margin));
}

function scoresCard(problem) {
    if (!problem.groups.length) return null;
    const shown = [...problem.groups.keys()].filter(i => i && problem.groups[i].has_tests);
    const best = group => group.best === null ? "" : figure(group.best);
    const cell = (result, group) => {
        if (!result || result.verdict === "SKIPPED") return "–";
        if (result.verdict !== "AC") return [result.score && `${figure(result.score)} `, verdictBadge(result.verdict)];
        const isPartial = group.best !== null && result.score !== group.best;
        return badge(group.best === 0 ? "AC" : figure(result.score), isPartial ? "caution" : "good");
    };
    return card("Score by group", table(["Solution", ...shown.map(i => `>${problem.groups[i].name}`), ">Total"], [
        [element("span.note", "best possible"), ...[...shown, 0].map(i => best(problem.groups[i]))],
        ...problem.solutions.map(solution => [solution.name,
            ...shown.map(i => cell(solution.groups[i], problem.groups[i])),
            element("strong", solution.score === null ? "–" : figure(solution.score))])]));
}

function catchesCard(problem) {
    const rows = problem.solutions.filter(solution => solution.caught_by.length).map(solution => {
        const tests = solution.caught_by, isWeak = solution.caught_by_is_complete && tests.length === 1;
        return [solution.name,
            isWeak ? badge("only 1", "caution") : `${tests.length}${solution.caught_by_is_complete ? "" : "+"}`,
            tests.slice(0, mostNamedTests).map(test => problem.tests[test]).join(", ") +
                (tests.length > mostNamedTests ? ", …" : "")];
    });
    return rows.length && card("Tests that catch wrong solutions", table(["Solution", ">Caught by", "Tests"], rows));
}

function solutionNotes(problem) {
    const saysMore = solution => solution.message && solution.message !== solution.messages[solution.first_failure];
    const rows = problem.solutions.filter(solution => saysMore(solution) || !solution.as_expected).map(solution => [
        element("p.entry", verdictBadge(solution.verdict), element("strong", solution.name),
            !solution.as_expected && element("span.note", `expected: ${solution.expected}`)),
        solution.message && element("pre", solution.message)]);
    return rows.length && card("Notes on solutions", rows);
}

function problemView(problem) {
    unpack(problem);
    const grid = new Grid(problem), {solutions} = problem;
    const surprise = solutions.findIndex(solution => !solution.as_expected && solution.first_failure !== null);
    if (surprise >= 0) grid.show(surprise, solutions[surprise].first_failure);
    const kept = solutions.filter(solution => solution.as_expected).length;
    return [
        element("h2", problem.name || "Tests"),
        note([`${kept} of ${count(solutions.length, "solution")} as expected`, count(problem.tests.length, "test"),
            duration(problem.limit_ms) + (problem.limit_is_inferred ? " (inferred)" : ""),
            memory(problem.memory_kib)].join(" · ")),
        solutions.length && grid.node,
        solutionNotes(problem), scoresCard(problem), timesCard(problem), catchesCard(problem),
    ];
}
