// An evaluation of the model: each class's recall and precision, with their intervals.

import { h, table } from "../base/dom.js";
import { counted, number, percent } from "../base/format.js";
import { className } from "./classes.js";

const FEW = 5;
const whole = (share) => Math.round(100 * share);

function interval(figures) {
  if (!figures) return h("span.muted", "n/a");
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

export function evaluationTable({ title, caveat, classes, mean_recall: mean }) {
  const measured = classes.filter(({ recall }) => recall);
  const shown = classes.length > FEW ? measured : classes;
  const lines = shown.map((each) => [className(each.name), interval(each.recall), interval(each.precision), rows(each.count)]);
  return h(".evaluation",
    h("p.muted", `${title}, with 95% intervals.`),
    h(".scrolls", { tabindex: shown.length > FEW && 0 },
      table(["Class", "Recall", "Precision", "Rows"], [...lines, ["Mean", interval(mean), "", ""]])),
    shown.length < classes.length && h("p.muted.small", `Too few labels to measure: ${counted(classes.length - shown.length, "class")}.`),
    caveat && h("p.notice", caveat));
}
