/* global element, note, badge, card, verdictBadge, button, count, duration */
/* exported evidenceView, stressView */

/** The token at the first difference, and what follows it. White space gets a sign, so that it can be seen. */
function markedText(excerpt) {
    const [token] = excerpt.from_mark.match(/^(\S+| )?/);
    const ending = excerpt.from_mark ? "↵" : excerpt.cut_after ? "…" : "(the end)";
    return [element("mark", token === " " ? "␣" : token || ending), excerpt.from_mark.slice(token.length)];
}

function excerptView(excerpt) {
    const lines = excerpt.text.split("\n").map(line => [line]);
    const marked = "from_mark" in excerpt ? lines.length - 1 : -1;
    if (marked >= 0) {
        const [mark, rest] = markedText(excerpt), [first, ...others] = rest.split("\n");
        lines[marked].push(mark, first);
        lines.push(...others.map(line => [line]));
    }
    if (excerpt.cut_before) lines[0].unshift("…");
    if (excerpt.cut_after) lines[lines.length - 1].push("…");
    if (!lines[lines.length - 1].some(Boolean)) lines.pop();
    if (!lines.length) return element("div.excerpt", note("(empty)"));
    return element("div.excerpt", lines.map((parts, i) => element(i === marked ? "div.line.differs" : "div.line",
        element("span.gutter", String(excerpt.line + i)), element("span.text", parts))));
}

/** The page has only the start of a long input, and the button says so. */
function copyButton(input) {
    const label = input.cut_before || input.cut_after ? "Copy this part" : "Copy";
    const copy = event => navigator.clipboard.writeText(input.text + (input.from_mark || "")).then(
        () => event.target.replaceChildren("Copied"), () => event.target.replaceChildren("The browser refused"));
    return button("button.copy", copy, label);
}

function evidenceView(input, evidence, rerun, hasChecker) {
    const pane = (kind, title, content) => element(`div.pane.${kind}`, element("h4", title), content);
    const block = (title, text) => text && pane("wide", title, element("pre", text));
    const {answer, output, errors, dialogue, hint} = evidence || {};
    const view = element("div.panes",
        input && pane("input", ["Input", copyButton(input)], excerptView(input)),
        answer && pane("expected", hasChecker ? "One valid answer" : "Expected", excerptView(answer)),
        output && pane("found", answer ? "Found" : "Output", excerptView(output)),
        block("Standard error", errors), block("Dialogue (> solution, < interactor)", dialogue),
        block("Hint", hint), block("Run it again", rerun));
    requestAnimationFrame(() => {
        for (const mark of view.querySelectorAll("mark")) mark.closest(".excerpt").scrollTop = mark.offsetTop - 70;
    });
    return view;
}

function stressView(stress, completed) {
    const failed = new Set(stress.failures.map(failure => failure.path));
    const inputs = count(stress.distinct_inputs, "different input");
    const failureCard = failure => card([verdictBadge(failure.verdict), failure.path],
        element("p.message", failure.message),
        note(failure.found_bytes > failure.bytes && `Shrunk from ${failure.found_bytes} to ${failure.bytes} bytes. `,
            failure.saved && `Saved as ${failure.saved}`),
        evidenceView(failure.input, failure.evidence, failure.rerun, stress.has_checker));
    const survivorCard = path => completed
        ? card([verdictBadge(stress.is_checked ? "AC" : "UNCHECKED"), path],
            note(stress.is_checked ? `No failure on ${inputs}.` : "It kept to its limits. Its output was not checked."))
        : card([badge("unfinished", "plain"), path]);
    return [
        element("h2", "Stress test"),
        note(`${count(stress.iterations, "run")} on ${inputs} in ${duration(stress.seconds * 1000)}, `,
            `with --seed ${stress.seed}.`, stress.exhausted && " Every legal input was tried."),
        stress.failures.map(failureCard),
        stress.solutions.filter(path => !failed.has(path)).map(survivorCard),
    ];
}
