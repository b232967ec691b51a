/* global element, fill, note, badge, verdicts, verdictBadge, duration, memory, figure, button, evidenceView */
/* exported Grid */

/** Only this many tests are drawn at a time, which keeps a large grid quick. */
const testsPerPage = 50;
const testsPerPrintedTable = 15;

function cellDetail(problem, solution, test) {
    const verdict = solution.verdicts[test], evidence = solution.evidence[test], score = solution.scores[test];
    const isFirstFailure = test === solution.first_failure;
    const facts = verdict === "SKIPPED" ? [] : [
        `${duration(solution.cpu_us[test] / 1000)} of ${duration(solution.limit_ms)}`,
        memory(solution.memory_kib[test]), typeof score === "number" && `score ${figure(score)}`,
        solution.close.includes(test) && "close to the time limit"];
    const absence = {AC: "The output of a passing test is not kept.", SKIPPED: "This test was not run."}[verdict] ||
        "This run's output was left out, to keep the report small.";
    return [
        element("h3", verdictBadge(verdict), `${solution.name} on ${problem.tests[test]}`,
            element("span.note", facts.filter(Boolean).join(" · "))),
        solution.messages[test] && element("p.message", solution.messages[test]),
        evidenceView(problem.inputs[test] || (evidence && evidence.input), evidence, isFirstFailure && solution.rerun,
            problem.has_checker),
        !evidence && note(absence),
    ];
}

/** Solutions by tests, with a panel on the chosen cell. */
class Grid {
    constructor(problem) {
        this.problem = problem;
        this.table = fill(element("table.grid"), {role: "grid", "aria-label": "Solutions by tests"}, []);
        this.pages = element("div.pages");
        this.detail = fill(element("div.detail"), {"aria-live": "polite", hidden: ""}, []);
        this.printed = element("div.printed");
        this.node = element("section.card", this.pages, element("div.scroll.shown", this.table), this.printed,
            this.legend(), this.detail);
        addEventListener("keydown", event => event.key === "Escape" && this.close());
        addEventListener("beforeprint", () => this.drawForPrint());
        this.table.addEventListener("click", event => this.onClick(event));
        this.node.addEventListener("keydown", event => this.onKey(event));
        for (let first = 0; problem.tests.length > testsPerPage && first < problem.tests.length; first += testsPerPage)
            this.pages.append(button("button", () => this.draw(first),
                `${first + 1}–${Math.min(first + testsPerPage, problem.tests.length)}`));
        this.draw(0);
    }

    legend() {
        const seen = new Set(this.problem.solutions.flatMap(solution => solution.verdicts));
        return element("p.legend", Object.entries(verdicts).filter(([name]) => seen.has(name)).map(
            ([, [sign, meaning, tone]]) => element("span", badge(sign, tone), meaning)),
        element("span.advice", "Click a cell, or use the arrow keys."));
    }

    draw(first) {
        this.first = first;
        this.table.replaceChildren(...this.sections(first, testsPerPage));
        [this.body] = this.table.tBodies;
        [...this.pages.children].forEach((page, i) => page.setAttribute("aria-pressed", i * testsPerPage === first));
        this.current = this.body.querySelector("td");
        if (this.current) this.current.tabIndex = 0;
    }

    /** Paper neither scrolls nor has pages to choose from, so every test is drawn, in tables that fit. */
    drawForPrint() {
        this.printed.replaceChildren();
        for (let first = 0; first < this.problem.tests.length; first += testsPerPrintedTable)
            this.printed.append(element("table.grid", this.sections(first, testsPerPrintedTable)));
    }

    sections(first, most) {
        const names = this.problem.tests.slice(first, first + most);
        const headings = names.map(name => fill(element("th.test", element("span", name)), {title: name}, []));
        return [element("thead", element("tr", element("th.solution", "Solution"), headings)),
            element("tbody", this.problem.solutions.map((solution, row) => this.row(solution, row, first, names)))];
    }

    row(solution, row, first, names) {
        const heading = button("button", () => this.open(row, solution.first_failure || 0),
            verdictBadge(solution.verdict), element("span.name", solution.name),
            !solution.as_expected && element("span.surprise", "✗ unexpected"));
        heading.title = `${solution.path}, expected: ${solution.expected}`;
        return element("tr", element("th.solution", heading), names.map((name, i) => {
            const [sign, meaning, tone] = verdicts[solution.verdicts[first + i]];
            return fill(element(`td.${tone}`, sign), {title: `${name}: ${meaning}`}, []);
        }));
    }

    place(cell) {
        return [cell.parentNode.sectionRowIndex, this.first + cell.cellIndex - 1];
    }

    show(row, test) {
        const solution = this.problem.solutions[row];
        if (!solution || !(test in this.problem.tests)) return false;
        const first = test - test % testsPerPage;
        if (first !== this.first) this.draw(first);
        for (const name of ["tabindex", "aria-selected"]) this.current.removeAttribute(name);
        this.current = fill(this.body.rows[row].cells[test - first + 1], {tabindex: 0, "aria-selected": true}, []);
        const close = fill(button("button.close", () => this.close(), "×"), {"aria-label": "Close"}, []);
        this.detail.replaceChildren(close, element("div", cellDetail(this.problem, solution, test)));
        this.detail.hidden = false;
        return true;
    }

    open(row, test) {
        if (!this.show(row, test)) return;
        this.current.focus({preventScroll: true});
        this.current.scrollIntoView({block: "nearest", inline: "nearest"});
        const covered = this.current.getBoundingClientRect().bottom - this.detail.getBoundingClientRect().top;
        if (covered > 0) scrollBy(0, covered + 30);
    }

    close() {
        if (this.detail.hidden) return;
        const hadFocus = this.node.contains(document.activeElement);
        this.detail.hidden = true;
        this.current.removeAttribute("aria-selected");
        if (hadFocus) this.current.focus();
    }

    onClick(event) {
        if (event.target.matches("td")) this.open(...this.place(event.target));
    }

    onKey(event) {
        const steps = {ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], Enter: [0, 0]};
        const step = steps[event.key];
        const cell = event.target.closest("td, th");
        if (!step || event.altKey || !cell || (cell.matches("th") && event.key === "Enter")) return;
        event.preventDefault();
        const [row, test] = this.place(cell);
        // From a solution's name, any arrow leads to its first cell.
        if (cell.matches("th")) this.open(row, this.first);
        else this.open(row + step[0], test + step[1]);
    }
}
