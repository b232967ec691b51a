/* exported element, fill, note, badge, verdictBadge, verdicts, table, folded, card, button */
/* exported duration, memory, count, figure */

/** Each verdict's sign in the grid, its meaning and its colour. */
const verdicts = {
    AC: ["✓", "accepted", "good"],
    WA: ["W", "wrong answer", "bad"],
    PE: ["P", "presentation error", "bad"],
    TLE: ["T", "time limit exceeded", "caution"],
    MLE: ["M", "memory limit exceeded", "caution"],
    OLE: ["O", "output limit exceeded", "caution"],
    RE: ["R", "run-time error", "crash"],
    CE: ["C", "compile error", "crash"],
    JE: ["J", "judge error", "crash"],
    UNCHECKED: ["?", "not checked", "plain"],
    SKIPPED: ["·", "not run", "faint"],
};

/** Strings become text nodes, never markup. Empty children are dropped. */
function fill(node, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    for (const child of children.flat(Infinity)) if (child) node.append(child);
    return node;
}

/** `kind` is a tag with classes, such as "p.note". */
function element(kind, ...children) {
    const [tag, ...classes] = kind.split(".");
    return fill(document.createElement(tag), classes.length ? {class: classes.join(" ")} : {}, children);
}

const note = (...children) => element("p.note", children);
const badge = (text, tone) => element(`span.badge.${tone}`, text);
const verdictBadge = name => fill(badge(name, verdicts[name][2]), {title: verdicts[name][1]}, []);
const card = (title, ...children) => element("section.card", element("h3", title), children);

/** Columns whose heading starts with ">" hold numbers. */
function table(headings, rows) {
    const row = (tag, cells) => element("tr", cells.map(
        (cell, i) => element(headings[i].startsWith(">") ? `${tag}.number` : tag, cell)));
    return element("div.scroll", element("table.list",
        element("thead", row("th", headings.map(heading => heading.replace(/^>/, "")))),
        element("tbody", rows.map(cells => row("td", cells)))));
}

function button(kind, action, ...children) {
    const node = element(kind, children);
    node.addEventListener("click", action);
    return node;
}

const folded = (title, content) => element("details", element("summary", title), content);
const figure = new Intl.NumberFormat("en", {maximumSignificantDigits: 6}).format;
const rounded = new Intl.NumberFormat("en", {maximumSignificantDigits: 3}).format;
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const memory = kib => `${rounded(kib / 1024)} MiB`;

function duration(ms) {
    const units = [["ms", 1, 1000], ["s", 1e3, 1001], ["min", 6e4, 120], ["h", 3.6e6, 48], ["days", 8.64e7, 365]];
    const unit = units.find(([, size, most]) => ms / size < most);
    return unit ? `${rounded(ms / unit[1])} ${unit[0]}` : "over a year";
}
