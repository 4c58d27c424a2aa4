// The last screen: choose the objective, see what it trades, and download the results.

import { get } from "../base/api.js";
import { fill, h, labelled, panel, svg, theirs } from "../base/dom.js";
import { counted, number, percent } from "../base/format.js";
import { onChangeOf, refresh, session } from "../base/session.js";
import { settings } from "../base/settings.js";
import { empty, link, loader } from "../base/states.js";
import { chart, dot, line } from "../parts/chart.js";
import { classBars, classChooser } from "../parts/classes.js";
import { downloadButton } from "../parts/download.js";
import { evaluationTable, withInterval } from "../parts/intervals.js";
import { objectiveChoice } from "../parts/objectives.js";
import { outdatedNotice } from "../parts/outdated.js";
import { reviewResults } from "../parts/screening.js";

const SETTLING_MS = 250; // the arrow keys pass over objectives on the way to one
const LONG_NOTICE = 240;
const SHARES = { ticks: [0, 0.25, 0.5, 0.75, 1], format: percent };
const FILES = {
  predictions: ["Predictions", "CSV: “decision” is your answer, or else the model’s"],
  labels: ["Labels", "CSV: your answers and notes"],
  model: ["Model", "To classify new files"],
  report: ["Report", "HTML: the figures, to pass on"],
};

/** What the audit measured comes before what the model expects of itself. */
function expectation({ evaluations, positive, chosen, few_labels: fewLabels, few_audited: fewAudited }) {
  const named = () => ["“", theirs(positive), "”"];
  const audit = evaluations.find(({ source }) => source === "audit");
  const measured = audit?.classes.find(({ name }) => name === positive);
  const rough = fewLabels !== null && h("p.notice", `The model’s own figures rest on only ${counted(fewLabels, "label")} of `, named(), ", so they say little.");
  if (measured?.recall) {
    return [
      h("p.sentence", "By the audit, the model finds ", withInterval(measured.recall), " of the ", named(), " rows",
        measured.precision && [", and is right in ", withInterval(measured.precision), " of those flagged"], "."),
      fewAudited !== null && h("p.notice", `The audit met only ${counted(fewAudited, "row")} of that class, so go by the intervals.`),
      h("p.muted", `The model itself expects ${percent(chosen.recall)} and ${percent(chosen.precision)}, as the curve shows.`),
      rough,
    ];
  }
  return [
    audit && h("p.notice", "The audit drew no row of ", named(), ", so it cannot say how many are found."),
    h("p.sentence", "Expect to find ", h("b", percent(chosen.recall)), " of the ", named(), " rows, and to be right in ",
      h("b", percent(chosen.precision)), " of those flagged."),
    rough,
  ];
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
    expectation(model),
    curve,
    h("p.muted.small", "The curve is by the model’s own probabilities, which can be well off with few labels. An audit measures the real figures."),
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
  const best = model.evaluations.find(({ source }) => source === "audit") ?? model.evaluations[0];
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
    labels > 0 && panel("Download", h(".downloads", downloadButton("labels", FILES.labels))),
  ];
}

/** The objective is kept for each label file, and its class by the place that outlasts a renaming. */
const keptChoice = () => settings.get("objectives")[session.state.label_file] ?? {};
const keepChoice = (choice) => settings.set("objectives", { ...settings.get("objectives"), [session.state.label_file]: choice });

function modelParts(signal) {
  const kept = keptChoice();
  let settling = null;
  let revision = null; // of the labels that the model on the screen has learned
  const update = () => {
    const place = session.state.classes.find(({ name }) => name === chooser.value)?.place ?? null;
    keepChoice({ ...objectives.choice(), place });
    for (const part of [traded, results]) part.ariaBusy = "true";
    clearTimeout(settling);
    settling = setTimeout(load, SETTLING_MS);
  };
  const objectives = objectiveChoice(kept, update);
  const positive = "place" in kept ? session.state.classes.find(({ place }) => place === kept.place)?.name : session.state.sought;
  const chooser = classChooser("The rarest", positive, update, signal, (state) => state.trained_classes);
  const query = () => ({ ...objectives.query(), positive: chooser.value });
  const [headline, traded, results] = [h("p.headline"), h(".stack"), h(".columns")];
  const downloads = Object.keys(FILES).map((kind) => downloadButton(kind, FILES[kind], kind === "predictions", () => ({ ...query(), revision })));
  const disableModelFiles = (isOutdated) =>
    Object.keys(FILES).forEach((kind, place) => (downloads[place].disabled = isOutdated && kind !== "labels"));
  const outdated = outdatedNotice("The labels have changed since this model was trained.", "Train it again", () => load(), signal, disableModelFiles);

  async function fetchModel() {
    outdated.isFor((revision = null));
    try {
      const model = await get("model", query());
      await refresh(); // or a model that is newer than our state would seem out of date
      return model;
    } catch (error) {
      [headline, results].forEach((part) => fill(part));
      throw error;
    }
  }

  const load = loader(traded, "Training the model on your labels…", fetchModel, (model) => {
    outdated.isFor((revision = model.revision));
    objectives.show(model.others);
    if (!chooser.value) chooser.firstChild.textContent = `The rarest: ${model.positive}`;
    headline.textContent = model.headline;
    fill(results, outcome(model)).ariaBusy = null;
    return trade(model, objectives.titleOf);
  });
  load();

  const usage = h("p.muted.small", "To classify another file with the model: ", h("code", "alcs-cdtm predict NEW.csv --model FILE"));
  return [
    outdated.element,
    session.state.sought !== null && h("p.notice", "Recall on this screen is the classifier’s. For the share that you have found yourself, see Progress."),
    headline,
    h(".columns",
      panel("Objective", labelled("The class that matters most", chooser), objectives.element),
      panel("Recall against precision", traded)),
    results,
    panel("Download", h(".downloads", downloads), usage),
  ];
}

export function finishScreen(signal) {
  const element = h(".finish");
  const canTrain = (state) => state.trained_classes.length >= 2;
  let drawing = new AbortController();
  function draw(state) {
    drawing.abort();
    drawing = new AbortController();
    const whileShown = AbortSignal.any([signal, drawing.signal]);
    let parts;
    if (state.is_review) parts = reviewResults(whileShown);
    else parts = canTrain(state) ? modelParts(whileShown) : tooEarly(state);
    fill(element, h(".heading", h("h1", "Finish")), parts);
  }
  draw(session.state);
  onChangeOf(canTrain, draw, signal);
  return { element };
}
