/* global element, fill, note, table, duration, figure */
/* exported profileView */

/** Drawn from the top down. A frame is as wide as its cost in the candidate, and coloured by its change. */
function flameFrame(frame, parentCost, cost, isDifference) {
    const ratio = frame.candidate / frame.baseline;
    const tone = !isDifference ? "plain" : ratio > 1.1 ? "bad" : ratio < 1 / 1.1 ? "good" : "faint";
    const title = `${frame.name}: ${isDifference ? `${cost(frame.baseline)} to ` : ""}${cost(frame.candidate)}`;
    const node = element("div.frame", fill(element(`span.name.${tone}`, frame.name), {title}, []),
        element("div.row", frame.children.map(child => flameFrame(child, frame.candidate, cost, isDifference))));
    node.style.width = `${Math.min(100, 100 * frame.candidate / parentCost)}%`;
    return node;
}

function profileView({test, counts_instructions, is_difference, functions, flame}) {
    const cost = counts_instructions ? figure : duration;
    const place = each => each.line ? `${each.file}:${each.line}` : each.file;
    const headings = is_difference ? [">Baseline", ">Candidate"] : [">Cost"];
    return [
        note(`${counts_instructions ? "Instructions" : "Time"} on test ${test}.`,
            is_difference && " A frame is as wide as its cost in the candidate. Red grew, and green shrank."),
        element("div.flame", flameFrame(flame, flame.candidate, cost, is_difference)),
        table(["Function", "Place", ...headings], functions.map(each =>
            [each.name, place(each), ...is_difference ? [cost(each.baseline)] : [], cost(each.candidate)])),
    ];
}
