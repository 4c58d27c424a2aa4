// The last screen: choose the objective, see what it trades, and download the results.

import { download, get } from "../base/api.js";
import { fill, h, labelled, panel, select, svg, theirs } from "../base/dom.js";
import { counted, number, percent } from "../base/format.js";
import { explain, session } from "../base/session.js";
import { empty, link, loader } from "../base/states.js";
import { toast } from "../base/toast.js";
import { chart, dot, line } from "../parts/chart.js";
import { classBars } from "../parts/classes.js";
import { evaluationTable } from "../parts/intervals.js";
import { objectiveChoice } from "../parts/objectives.js";

const SETTLING_MS = 250; // the arrow keys pass over objectives on the way to one
const LONG_NOTICE = 240;
const SHARES = { ticks: [0, 0.25, 0.5, 0.75, 1], format: percent };
const FILES = {
  predictions: ["Predictions", "CSV: a class for every row"],
  labels: ["Labels", "CSV: your answers and notes"],
  model: ["Model", "To classify new files"],
  report: ["Report", "HTML: the figures, to pass on"],
};
let positive = ""; // outlasts the screen

function downloadButton(kind, query) {
  const [title, about] = FILES[kind];
  const remark = h("span.small", about);
  async function onclick() {
    if (element.ariaBusy) return;
    [element.ariaBusy, remark.textContent] = ["true", "Preparing the file…"];
    await download(kind, query()).then((name) => toast(`Downloaded ${name}.`), explain);
    [element.ariaBusy, remark.textContent] = [null, about];
  }
  const arrow = svg("svg", { viewBox: "0 0 20 20", "aria-hidden": "true" }, svg("path", { d: "M10 3v10m-4-4l4 4 4-4M4 16.5h12" }));
  const attributes = { type: "button", onclick, "aria-label": `Download the ${title.toLowerCase()}` };
  const element = h(kind === "predictions" ? "button.download.primary" : "button.download", attributes, arrow, h("b", title), remark);
  return element;
}

function trade(model, titleOf) {
  const { recall, precision } = model.chosen;
  const [across, up] = [{ ...SHARES, title: "Recall: the share that is found" }, { ...SHARES, title: "Precision: the share that is right" }];
  const curve = chart(`Precision against recall for ${model.positive}`, across, up, (x, y) => {
    const at = (point) => [x(point.recall), y(point.precision)];
    const isLeft = recall > 0.5;
    return [
      line(model.curve.map(([found, right]) => [x(found), y(right)])),
      Object.entries(model.others).map(([text, point]) => dot(at(point), titleOf(text), ".hollow")),
      dot(at(model.chosen), "Your objective", "", 6),
      svg("text.remark.strong", { x: x(recall) + (isLeft ? -10 : 10), y: y(precision) + (precision < 0.15 ? -12 : 20), "text-anchor": isLeft ? "end" : "start" }, "Your objective"),
    ];
  }, 310);
  return [
    h("p.sentence", "Expect to find ", h("b", percent(recall)), " of the “", theirs(model.positive), "” rows, and to be right in ",
      h("b", percent(precision)), " of those flagged."),
    curve,
    h("p.muted.small", "By the model’s own probabilities, which can be well off with few labels. An audit measures the real figures."),
  ];
}

/** A long one folds up behind its first sentence. */
function notice(text) {
  const end = text.indexOf(". ") + 1;
  if (text.length < LONG_NOTICE || !end) return h("p.notice", text);
  return h("details.notice", h("summary", text.slice(0, end)), text.slice(end));
}

function outcome(model) {
  const { rows } = session.state;
  const [best] = model.evaluations;
  const counts = classBars(model.predicted, (count) => [h("b", number(count)), " ", h("span.muted", percent(count / rows))]);
  const toAudit = best?.source !== "audit" && h(".actions", link("Measure it with an audit", "#progress"));
  return [
    panel("What it predicts", h("p.muted", `For ${counted(rows, "row")}, from ${counted(model.trained_on, "label")}.`),
      counts, model.warnings.map(notice)),
    panel("How good it is", best ? evaluationTable(best) : h("p.muted", "Too few labels to tell. Label more rows."), toAudit),
  ];
}

function tooEarly({ labels }) {
  const actions = [link("Go to labelling", "#label", ".primary"), link("Search the pool", "#review/pool")];
  return [
    h("section.panel", empty("A model needs two classes", "Label more rows, or search the pool for an example of another class.", ...actions)),
    labels > 0 && panel("Download", h(".downloads", downloadButton("labels", () => ({})))),
  ];
}

export function finishScreen() {
  const { state } = session;
  const heading = h(".heading", h("h1", "Finish"));
  if (state.classes.length < 2) return { element: h(".finish", heading, tooEarly(state)) };

  const names = state.classes.map(({ name }) => name);
  if (!names.includes(positive)) positive = names.includes(state.sought) ? state.sought : "";
  let settling = null;
  const update = () => {
    positive = chooser.value;
    for (const place of [traded, results]) place.ariaBusy = "true";
    clearTimeout(settling);
    settling = setTimeout(load, SETTLING_MS);
  };
  const objectives = objectiveChoice(update);
  const chooser = select([["", "The rarest"], ...names.map((name) => [name, name])], positive, update);
  const query = () => ({ ...objectives.query(), positive });
  const [traded, results] = [h(".stack"), h(".columns")];
  const fetchModel = () => get("model", query()).catch((error) => {
    fill(results);
    throw error;
  });
  const load = loader(traded, "Training the model on your labels…", fetchModel, (model) => {
    objectives.show(model.others);
    if (!positive) chooser.firstChild.textContent = `The rarest: ${model.positive}`;
    fill(results, outcome(model)).ariaBusy = null;
    return trade(model, objectives.titleOf);
  });
  load();

  const usage = h("p.muted.small", "To classify another file with the model: ", h("code", "alcs-cdtm predict NEW.csv --model FILE"));
  const element = h(".finish", heading,
    h(".columns",
      panel("Objective", labelled("The class that matters most", chooser), objectives.element),
      panel("What it trades", traded)),
    results,
    panel("Download", h(".downloads", Object.keys(FILES).map((kind) => downloadButton(kind, query))), usage));
  return { element };
}
