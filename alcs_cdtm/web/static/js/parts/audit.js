// Starting or resuming an audit, and what it found.

import { get } from "../base/api.js";
import { button, fill, form, h, labelled, panel, select } from "../base/dom.js";
import { counted, number } from "../base/format.js";
import { change, session } from "../base/session.js";
import { link, loader, waiting } from "../base/states.js";
import { evaluationTable } from "./intervals.js";

const USUAL_SIZE = 200;
const USUAL_ADDITION = 100;

function findings() {
  const place = h(".stack");
  const render = ({ evaluations }) => {
    const audit = evaluations.find(({ source }) => source === "audit");
    if (!audit) return h("p.muted", "Every audited row was skipped so far, so there is nothing to estimate from.");
    const about = "Recall is the share of a class that the model finds, and precision the share of its finds that are right. These are for the balanced objective.";
    return [evaluationTable(audit), h("p.muted.small", about)];
  };
  loader(place, "Training the model, to compare it with the audit…", () => get("model"), render)();
  return place;
}

function unreadFindings() {
  const place = h(".stack");
  const render = ({ audit }) => h("p", audit ?? "No row of a random sample has a label yet, so there is nothing to estimate from.");
  loader(place, "Estimating…", () => get("stopping"), render)();
  return place;
}

export function auditPanel() {
  const { audit: { drawn, answered }, trained_classes: trained, rows, duplicates, labels, skipped, sought } = session.state;
  const isScreening = sought !== null;
  if (trained.length < 2 && !isScreening) {
    const kept = answered > 0 ? ` The ${counted(answered, "audited row")} will test it then.` : "";
    return panel("How good is the model?",
      h("p", `An audit tests a model, and there is none yet. First label rows of at least two classes.${kept}`),
      h(".actions", link("Go to labelling", "#label", ".primary")));
  }
  const [controls, status] = [h("div"), h("div", { role: "alert" })];
  const free = rows - duplicates - labels - skipped - (drawn - answered);

  async function begin(size, positive) {
    controls.hidden = true;
    fill(status, waiting("Drawing the rows…"));
    try {
      await change("audit", { size, positive: positive || null });
      location.hash = "label";
    } catch (error) {
      controls.hidden = false;
      fill(status, h("p.problem", error.message));
    }
  }

  function order() {
    const value = Math.min(drawn ? USUAL_ADDITION : USUAL_SIZE, free);
    const size = h("input", { type: "number", min: 1, max: free, value, required: true });
    const aim = select([["", "All classes"], ...trained.map((name) => [name, name])], "");
    return form(".controls", () => begin(drawn + size.valueAsNumber, aim.value),
      labelled(drawn ? "More rows" : "Rows to draw", size), !isScreening && labelled("Class to measure most precisely", aim),
      h(drawn ? "button" : "button.primary", drawn ? "Add to the audit" : "Start an audit"));
  }

  if (answered < drawn) {
    const resume = button("Go on with the audit", () => begin(drawn), ".primary");
    fill(controls, h(".controls", resume, h("span.muted", `${number(answered)} of ${counted(drawn, "row")} answered`)));
  } else fill(controls, free > 0 ? order() : h("p.muted", "No row without an answer is left to draw."));

  if (isScreening) {
    const purpose = h("p", "An audit draws unread rows at random. From your answers it estimates how many you have not found, and so your recall.");
    return panel("How many are still to be found?", answered > 0 ? unreadFindings() : purpose, controls, status);
  }
  const why = [
    h("p", "The rows chosen for labelling are no fair sample, so they cannot say. An audit can."),
    h("p.muted", "It draws rows that measure each class’s recall and precision, with intervals. You label them with no suggestion, and they never train the model. About 200 give useful figures."),
  ];
  return panel("How good is the model?", answered > 0 ? findings() : why, controls, status);
}
