// The progress screen: counts, classes found, when to stop, the audit and the map.

import { get } from "../base/api.js";
import { fill, h, panel, svg, theirs } from "../base/dom.js";
import { counted, finePercent, number, percent } from "../base/format.js";
import { classNames, onChangeOf, session } from "../base/session.js";
import { empty, link, loader } from "../base/states.js";
import { auditPanel } from "../parts/audit.js";
import { chart, dot, line, ticks } from "../parts/chart.js";
import { classBars, shape } from "../parts/classes.js";
import { outdatedNotice } from "../parts/outdated.js";
import { poolMap } from "../parts/pool_map.js";
import { openRow } from "../parts/row_dialog.js";
import { caveats, wayToStop } from "../parts/screening.js";

const NAMED_MISSING = 8;

function tiles({ labels, rows, duplicates, classes, expected, skipped, audit }) {
  const tile = (name, value, remark) => h(".panel", h("dt", name), h("dd", h("b", number(value)), " ", h("span.muted", remark)));
  const missing = classes.filter(({ count, guideline }) => count === 0 && guideline !== null).map(({ name }) => name);
  const more = missing.length > NAMED_MISSING ? ` and ${number(missing.length - NAMED_MISSING)} more` : "";
  const notFound = missing.length ? [". Not found yet: ", theirs(missing.slice(0, NAMED_MISSING).join(", ")), more] : [];
  return h("dl.tiles",
    tile("Labels", labels, `of ${counted(rows - duplicates, "row")}${duplicates ? `, without ${counted(duplicates, "duplicate")}` : ""}`),
    tile("Classes found", classes.filter(({ count }) => count > 0).length, [`of ${number(expected)} expected`, notFound]),
    tile("Skipped", skipped, ""),
    tile("Audited", audit.answered, audit.drawn ? `of ${number(audit.drawn)} drawn` : ""));
}

function threshold(x, y, value, end, words) {
  return [line([[x(0), y(value)], [x(end), y(value)]], ".dashed"), svg("text.remark", { x: x(0) + 6, y: y(value) - 8 }, words)];
}

/** A count that rises by one at each of the `moments`. */
const steps = (x, y, moments, end) =>
  line([...moments.flatMap((at, count) => [[x(at), y(count)], [x(at), y(count + 1)]]), [x(end), y(moments.length)]]);

function classesFound({ found, answers }) {
  const { expected } = session.state;
  const last = found.at(-1);
  if (!last) return h("p.muted", "A class appears here with its first label.");
  const across = { title: "Answers", ticks: ticks(Math.max(answers, 4), 1), format: number };
  const up = { title: "Classes", ticks: ticks(Math.max(found.length, expected) + 1, 1), format: number };
  const since = answers - last.at;
  const said = last.at === 0 ? ["All of them came with the pool."]
    : ["The latest, “", theirs(last.label), `”, came with answer ${number(last.at)}`, since ? `, which was ${counted(since, "answer")} ago.` : "."];
  return [h("p.muted", said), chart(`${counted(found.length, "class")} found in ${counted(answers, "answer")}`, across, up, (x, y) => [
    threshold(x, y, expected, across.ticks.at(-1), `${number(expected)} expected`),
    steps(x, y, found.map(({ at }) => at), answers),
    found.map(({ label, at }, place) =>
      shape(label, { transform: `translate(${x(at)} ${y(place + 1)})` }, svg("title", `${label}: answer ${at}`))),
  ])];
}

function findsChart({ finds, labels }) {
  const across = { title: "Labels", ticks: ticks(Math.max(labels, 4), 1), format: number };
  const up = { title: "Found", ticks: ticks(finds.length + 1, 1), format: number };
  return chart(`${number(finds.length)} found in ${counted(labels, "label")}`, across, up, (x, y) => steps(x, y, finds, labels));
}

function whenToStop(signs) {
  const [title, text] = signs.advice ?? ["Too early to tell", `The next check comes at ${counted(signs.next, "label")}, and needs two classes.`];
  const verdict = h("p", h("b", `${title}. `), h("span.muted", text));
  if (signs.finds) return [verdict, wayToStop(signs), caveats(signs), findsChart(signs)];
  if (!signs.checks.length) return [verdict, h("p.muted", "It shows how many predictions your latest labels changed. Once that stays low, more labels gain little.")];
  const across = { title: "Labels", ticks: ticks(signs.checks.at(-1).n_labels, 1), format: number };
  const most = Math.max(...signs.checks.map(({ share }) => share), 2 * signs.low);
  const up = { title: "Predictions changed", ticks: ticks(most), format: percent };
  const said = ({ n_labels: count, share }) => `${finePercent(share)} at ${counted(count, "label")}`;
  return [verdict, chart(`Predictions changed: ${signs.checks.map(said).join(", ")}`, across, up, (x, y) => {
    const points = signs.checks.map((check) => [x(check.n_labels), y(check.share)]);
    const dots = points.map((point, place) => dot(point, said(signs.checks[place])));
    return [threshold(x, y, signs.low, across.ticks.at(-1), "low"), line(points), dots];
  })];
}

export function progressScreen(signal) {
  const element = h(".progress");
  const outdated = outdatedNotice("The labels have changed since these figures.", "Update them", draw, signal);

  function draw() {
    const { state } = session;
    outdated.isFor(state.labels_revision);
    const [found, stop, map] = [h(".stack"), h(".stack"), h(".stack")];
    let fetched = null; // one request serves two panels
    const progress = () => (fetched ??= get("progress").finally(() => (fetched = null)));
    const open = async (row) => (await openRow(row, state.pool)) && !signal.aborted && draw();
    loader(found, "Counting…", progress, classesFound)();
    loader(map, "Drawing the map…", progress, (data) => poolMap(data.map, open))();
    loader(stop, "Comparing the predictions…", () => get("stopping", { chart: 1 }), whenToStop)();
    const counts = state.labels
      ? classBars(state.classes, (count) => [h("b", number(count)), " ", h("span.muted", percent(count / state.labels))])
      : empty("No labels yet", "Label a few rows, and this screen fills in.", link("Go to labelling", "#label", ".primary"));
    fill(element, h(".heading", h("h1", "Progress")), outdated.element, tiles(state),
      h(".columns", panel("When to stop", stop), auditPanel()),
      h(".columns", h(".pile", panel("Labels per class", counts), !state.is_review && panel("Classes found over time", found)), panel("Map of the pool", map)));
  }

  draw();
  onChangeOf(classNames, draw, signal);
  return { element };
}
