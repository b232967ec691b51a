/* global element, note, badge, card, table, folded, verdictBadge, count, duration, memory, figure */
/* global shape, logScale, linearScale, stripPlot, xyPlot, dot, across */
/* global profileView */
/* exported benchView, historyView */

const changeTones = {slower: "bad", faster: "good", same: "plain", inconclusive: "caution"};
const times = ratio => ratio > 1e9 ? "∞" : `${ratio.toFixed(ratio < 0.1 ? 4 : 2)}×`;

function ratiosCard({comparisons, threshold}) {
    const band = [1 / (1 + threshold), 1 + threshold];
    // An interval from very few runs may be endless, and must not squeeze the others.
    const ends = comparisons.flatMap(each => [Math.max(each.low, each.ratio / 3), Math.min(each.high, each.ratio * 3)]);
    const low = Math.min(...band, ...ends) / 1.05, high = Math.max(...band, ...ends) * 1.05;
    const scale = (high / low > 20 ? logScale : linearScale)(low, high, ratio => `${figure(ratio)}×`);
    const span = (from, to, kind) => shape("line",
        {x1: across(scale, from), x2: across(scale, to), y1: "50%", y2: "50%", class: kind});
    return card("Candidate over baseline", stripPlot(scale, 1, "no change", comparisons.map(each => ({
        name: `${each.candidate} against ${each.baseline}`,
        marks: [span(...band, "band"), span(each.low, each.high, "interval"),
            dot(across(scale, each.ratio), "50%", changeTones[each.change], each.change)],
        value: times(each.ratio),
    }))), note(`A bar is a confidence interval. The shaded band is the threshold of ${figure(threshold * 100)}%.`));
}

function comparisonCard(each) {
    const cost = each.counts_instructions ? figure : duration;
    const title = each.test_count > each.tests.length ? "Tests that moved most" : "Test";
    return card([badge(each.change, changeTones[each.change]), `${each.candidate} against ${each.baseline}`],
        note(`${times(each.ratio)} the ${each.counts_instructions ? "instructions" : "CPU time"} `,
            `(${times(each.low)} to ${times(each.high)}) `,
            `${each.pairs ? `over ${count(each.pairs, "pair")}` : "as the programs are identical"}, `,
            `and ${times(each.memory_ratio)} the memory. `, each.memory_regressed && badge("more memory", "bad"),
            each.too_short && " The tests measure little but the start of a process."),
        table([title, ">Baseline", ">Candidate", ">Ratio"], each.tests.map(test => [test.name, cost(test.baseline),
            cost(test.candidate), test.baseline ? times(test.candidate / test.baseline) : "–"])),
        each.profile && profileView(each.profile));
}

function growthPlot(growth) {
    const fastest = Math.max(0.05, Math.min(...growth.points.map(([, ms]) => ms)));
    const top = Math.max(growth.limit_ms, Math.min(growth.ms_at_largest, growth.limit_ms * 1000)) * 3;
    const x = logScale(Math.max(1, growth.points[0][0]) / 1.2, Math.max(1, growth.largest_size) * 1.2,
        size => size.toLocaleString("en", {notation: "compact"}));
    return xyPlot(`CPU time by ${growth.size_name}`, x, logScale(fastest / 2, top, duration), {
        limit: growth.limit_ms,
        line: growth.fit.curve.filter(([, ms]) => ms <= top),
        points: growth.points.map(([size, ms]) => (
            {x: size, y: ms, tone: "plain", title: `${growth.size_name} = ${size}: ${duration(ms)}`})),
    });
}

function growthCard(growth) {
    const {fit, stop} = growth, at = size => `at ${growth.size_name} = ${size.toLocaleString("en")}`;
    const tone = growth.reached_largest && !stop && (!fit || fit.flat || !fit.poor) ? "good" : "caution";
    const headline = !fit || (stop && stop.verdict !== "TLE") ? stop && verdictBadge(stop.verdict)
        : badge(fit.flat ? "no growth seen" : `about ${fit.name}`, tone);
    return card([headline, growth.path],
        note(growth.ms_at_largest !== null && `${duration(growth.ms_at_largest)} ${at(growth.largest_size)}, ` +
            `${growth.reached_largest ? "measured" : "predicted"}. `,
        fit && fit.poor && !fit.flat && "The fit is poor. ", "The outputs were not checked."),
        fit && [growthPlot(growth), folded("Measurements", table([`>${growth.size_name}`, ">CPU time"],
            growth.points.map(([size, ms]) => [size.toLocaleString("en"), duration(ms)])))],
        stop && element("pre", `${stop.verdict}${stop.size ? ` ${at(stop.size)}` : ""}: ${stop.message}`));
}

function benchView(bench) {
    return [
        bench.comparisons.length && [element("h2", "Comparisons"), ratiosCard(bench)],
        bench.comparisons.map(comparisonCard),
        bench.measurements.length && card("Measurements", table(["Solution", ">CPU time", ">Memory"],
            bench.measurements.map(each => [each.path, duration(each.cpu_ms), memory(each.memory_kib)]))),
        bench.measurements.map(each => each.profile && card(each.path, profileView(each.profile))),
        bench.growth.length && [element("h2", "Growth"), bench.growth.map(growthCard)],
    ];
}

function trendCard({path, machine, points}) {
    const shift = point => point.shift && `${point.shift > 1 ? "▲" : "▼"} ${times(point.shift)}`;
    const tone = point => !point.shift ? "plain" : point.shift > 1 ? "bad" : "good";
    const commitsDiffer = new Set(points.map(point => point.commit)).size === points.length;
    const label = i => ((commitsDiffer && points[i].commit) || points[i].name).slice(0, 9);
    const x = linearScale(-0.5, points.length - 0.5, label);
    x.ticks = x.ticks.filter(Number.isInteger);
    const y = linearScale(0, Math.max(0.1, ...points.map(point => point.level_ms)) * 1.2, duration);
    return card(path, note(`${count(points.length, "save")} on ${machine}`),
        xyPlot("CPU time by save", x, y, {
            line: points.map((point, i) => [i, point.level_ms]),
            points: points.map((point, i) => ({x: i, y: point.level_ms, tone: tone(point), label: shift(point),
                title: `${point.name} ${point.commit}: ${duration(point.cpu_ms)}`})),
        }),
        folded("Saves", table(["Name", "Commit", "Time", ">CPU time", ">Memory", "Marks"], points.map(point => [
            point.name, point.commit, point.time, duration(point.cpu_ms), memory(point.memory_kib),
            [point.shift && badge(shift(point), tone(point)), point.changed.map(what => ` new ${what}`)]]))));
}

function historyView(trends) {
    return [element("h2", "Trends"), trends.length ? trends.map(trendCard) : note("Nothing has been saved yet.")];
}
