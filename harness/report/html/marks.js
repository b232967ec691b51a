/* global element, note, badge, card, table, verdicts, verdictBadge, figure */
/* exported marksView */

const mostMarkBands = 10;

function bar(label, number, most, tone, text = String(number)) {
    const filled = element(`span.bar.${tone}`);
    filled.style.width = `${100 * number / Math.max(most, 1)}%`;
    return element("div.bars", element("span.name", label), element("span", filled), element("span.number", text));
}

/** A row for each mark if they are few, and else for each tenth of the marks. */
function spreadCard(marks) {
    const given = marks.students.map(student => student.mark).filter(mark => mark !== null);
    const top = Math.max(marks.out_of, ...given), width = top / mostMarkBands;
    const hasFew = top <= mostMarkBands && given.every(Number.isInteger);
    const bandOf = mark => hasFew ? mark : Math.min(Math.floor(mark / width + 1e-9), mostMarkBands - 1);
    const counts = Array.from({length: hasFew ? Math.floor(top) + 1 : mostMarkBands},
        (_, band) => given.filter(mark => bandOf(mark) === band).length);
    const label = band => hasFew ? String(band) : `${figure(band * width)} to ${figure((band + 1) * width)}`;
    return card("Students by mark", element("div.spread",
        counts.map((number, band) => bar(label(band), number, Math.max(...counts), "plain")).reverse()));
}

function marksView(marks) {
    const status = name => name in verdicts ? verdictBadge(name) : badge(name, "faint");
    const failed = marks.failed_tests.slice(0, mostMarkBands).map(({name, failures}) =>
        bar(name, failures, marks.ran, 2 * failures > marks.ran ? "bad" : "caution", `${failures} of ${marks.ran}`));
    return [
        element("h2", "Marks"), note(marks.summary), spreadCard(marks),
        failed.length && card("Tests that most programs failed", element("div.hardest", failed)),
        card("Students", table(["Student", "Id", `>Mark of ${figure(marks.out_of)}`, "Status", "Notes"],
            marks.students.map(each => [each.name, each.id,
                each.mark === null ? "–" : figure(each.mark), status(each.status), each.remarks]))),
    ];
}
