/* global element, fill */
/* exported shape, logScale, linearScale, stripPlot, xyPlot, dot, across */

function shape(tag, attributes, ...children) {
    return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const clamp = share => Math.min(1, Math.max(0, share));

/** A scale maps a value to its share of an axis, and has ticks with labels. */
function logScale(low, high, label) {
    const first = Math.ceil(Math.log10(low)), last = Math.floor(Math.log10(high)), ticks = [];
    for (let power = first; power <= last; power += Math.ceil((last - first + 1) / 6)) ticks.push(10 ** power);
    return {label, ticks, share: value => clamp(Math.log(Math.max(value, low) / low) / Math.log(high / low))};
}

function linearScale(low, high, label) {
    const power = 10 ** Math.floor(Math.log10((high - low) / 5)), ticks = [];
    const step = power * [1, 2, 5, 10].find(factor => factor * power * 5 >= (high - low) * 0.999);
    for (let i = Math.ceil(low / step); i * step <= high; ++i) ticks.push(i * step);
    return {label, ticks, share: value => clamp((value - low) / (high - low))};
}

// Positions are percentages, so that a plot follows the page's width while its text keeps its size.
const across = (scale, value) => `${(scale.share(value) * 100).toFixed(2)}%`;
const up = (scale, value) => `${(100 - scale.share(value) * 100).toFixed(2)}%`;
const upright = (x, kind) => shape("line", {x1: x, x2: x, y1: 0, y2: "100%", class: kind});
const level = (y, kind) => shape("line", {x1: 0, x2: "100%", y1: y, y2: y, class: kind});
const dot = (cx, cy, tone, title) => shape("circle", {cx, cy, r: 4.5, class: `dot ${tone}`}, shape("title", {}, title));

/** One row for each {name, marks, value}, over a shared scale with a line at `mark`. */
function stripPlot(scale, mark, markName, rows) {
    const axis = (...labels) => element("div.strip.axis", element("span"), shape("svg", {}, labels), element("span"));
    const label = (value, text) => shape("text", {x: across(scale, value), y: 14, "text-anchor": "middle"}, text);
    const strip = row => element("div.strip", element("span.name", row.name),
        shape("svg", {"aria-hidden": true}, scale.ticks.map(tick => upright(across(scale, tick), "rule")),
            upright(across(scale, mark), "limit"), row.marks),
        element("span.number", row.value));
    return element("div.strips", axis(label(mark, markName)), rows.map(strip),
        axis(scale.ticks.map(tick => label(tick, scale.label(tick)))));
}

/** `line` holds [x, y] pairs, and `points` hold {x, y, tone, title} and perhaps a label. */
function xyPlot(title, x, y, {line, points, limit}) {
    const text = (attributes, anchor, words) => shape("text", {...attributes, "text-anchor": anchor}, words);
    const path = line.map(([a, b]) => `${x.share(a)},${1 - y.share(b)}`).join(" ");
    return element("div.plot", shape("svg", {role: "img", "aria-label": title},
        y.ticks.map(tick => [level(up(y, tick), "rule"),
            text({x: -10, y: up(y, tick), dy: 4}, "end", y.label(tick))]),
        x.ticks.map(tick => [upright(across(x, tick), "rule"),
            text({x: across(x, tick), y: "100%", dy: 20}, "middle", x.label(tick))]),
        limit && [level(up(y, limit), "limit"),
            text({x: 4, y: up(y, limit), dy: -6}, "start", `limit ${y.label(limit)}`)],
        shape("svg", {viewBox: "0 0 1 1", preserveAspectRatio: "none"}, shape("polyline", {points: path})),
        points.map(point => [dot(across(x, point.x), up(y, point.y), point.tone, point.title),
            point.label && text({x: across(x, point.x), y: up(y, point.y), dy: -10}, "middle", point.label)])));
}
