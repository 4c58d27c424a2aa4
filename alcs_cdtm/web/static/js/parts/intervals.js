// An evaluation of the model: each class's recall and precision, with their intervals.

import { h, table } from "../base/dom.js";
import { counted, number, percent } from "../base/format.js";
import { className } from "./classes.js";

const FEW = 5;
const whole = (share) => Math.round(100 * share);

export const withInterval = ([value, low, high]) => [h("b", percent(value)), " ", h("span.muted", `(${whole(low)}–${whole(high)})`)];

function interval(figures, whyNone = "not measured") {
  if (!figures) return h("span.muted", whyNone);
  const [value, low, high] = figures;
  const range = h("span.range", { style: { left: `${100 * low}%`, width: `${100 * (high - low)}%` } });
  return h(".interval",
    h("span", h("b", percent(value)), " ", h("span.muted", `${whole(low)}–${whole(high)}`)),
    h("span.scale", { "aria-hidden": "true" }, range, h("span.point", { style: { left: `${100 * value}%` } })));
}

function rows(figures) {
  if (!figures) return "";
  const [value, low, high] = figures;
  return [h("b", number(value)), " ", low < high && h("span.muted", `${number(low)}–${number(high)}`)];
}

export function evaluationTable({ title, caveat, classes, missed, mean_recall: mean }) {
  const measured = classes.filter(({ recall }) => recall);
  const shown = classes.length > FEW ? measured : classes;
  const line = ({ name, recall, precision, count }) => [
    [className(name), missed.includes(name) && h("span.tag.warning", "missed by the model")],
    interval(recall), interval(precision, missed.includes(name) ? "never predicted" : undefined), rows(count),
  ];
  const meanTitle = mean && measured.length < classes.length ? `Mean of the ${number(measured.length)} measured` : "Mean";
  return h(".evaluation",
    h("p.muted", `${title}, with 95% intervals.`),
    h(".scrolls", { tabindex: shown.length > FEW && 0 },
      table(["Class", "Recall", "Precision", "Rows"], [...shown.map(line), [meanTitle, interval(mean, "too few classes"), "", ""]])),
    shown.length < classes.length && h("p.muted.small", `Too few labels to measure: ${counted(classes.length - shown.length, "class")}.`),
    caveat && h("p.notice", caveat));
}
