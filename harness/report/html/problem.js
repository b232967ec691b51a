/* global element, note, badge, card, table, verdicts, verdictBadge, count, duration, memory, fill */
/* global Grid, shape, logScale, stripPlot, across, scoresCard */
/* exported problemView, summaryCard */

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

/** The accepted solution that uses most of its time limit, or null. */
function nearestToLimit(problem) {
    const uses = problem.solutions.filter(solution => solution.expected === "accepted").map(solution => {
        const ms = solution.cpu_us.reduce((a, b) => Math.max(a, b), 0) / 1000;
        return {problem, solution, ms, share: ms / solution.limit_ms};
    });
    return uses.reduce((a, b) => a && a.share >= b.share ? a : b, null);
}

/** An index of the problems. Their views must have been made. */
function summaryCard(problems) {
    const use = ({solution, ms, share}) =>
        `${solution.name}, ${duration(ms)} of ${duration(solution.limit_ms)} (${Math.round(share * 100)}%)`;
    const rows = problems.map((problem, i) => {
        const broken = problem.solutions.filter(solution => !solution.as_expected).length;
        const own = nearestToLimit(problem);
        return [fill(element("a", problem.name), {href: `#problem-${i}`}, []),
            broken ? badge(`${broken} broken`, "bad") : badge("all kept", "good"), own ? use(own) : "–"];
    });
    const [nearest] = problems.map(nearestToLimit).filter(Boolean).sort((a, b) => b.share - a.share);
    return fill(card("Summary",
        nearest && element("p.nearest", `Nearest its time limit: ${use(nearest)}, in ${nearest.problem.name}.`),
        table(["Problem", "Promises", "Slowest accepted solution"], rows)), {id: "summary"}, []);
}

/** Students promise nothing, so their failures are no surprise. */
function problemView(problem, index, isClass) {
    unpack(problem);
    for (const solution of isClass ? problem.solutions : []) solution.as_expected = true;
    if (isClass) return [element("h2", "Students by tests"), problem.solutions.length && new Grid(problem).node,
        solutionNotes(problem), scoresCard(problem)];
    const grid = new Grid(problem), {solutions} = problem;
    const surprise = solutions.findIndex(solution => !solution.as_expected && solution.first_failure !== null);
    if (surprise >= 0) grid.show(surprise, solutions[surprise].first_failure);
    const kept = solutions.filter(solution => solution.as_expected).length;
    return [
        fill(element("h2", problem.name || "Tests"), {id: `problem-${index}`}, []),
        note([`${kept} of ${count(solutions.length, "solution")} as expected`, count(problem.tests.length, "test"),
            duration(problem.limit_ms) + (problem.limit_is_inferred ? " (inferred)" : ""),
            memory(problem.memory_kib)].join(" · ")),
        solutions.length && grid.node,
        solutionNotes(problem), scoresCard(problem), timesCard(problem), catchesCard(problem),
    ];
}
