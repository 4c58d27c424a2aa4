// An evaluation of the model: each class's recall and precision, with their intervals.

import { h, table } from "../base/dom.js";
import { number, percent } from "../base/format.js";
import { className } from "./classes.js";

const whole = (share) => Math.round(100 * share);

function interval(figures) {
  if (!figures) return h("span.muted", "not measured");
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
  const lines = classes.map((each) => [className(each.name), interval(each.recall), interval(each.precision), rows(each.count)]);
  return h(".evaluation",
    h("p.muted", `${title}, with 95% intervals.`),
    h(".scrolls", { tabindex: classes.length > 8 && 0 },
      table(["Class", "Recall", "Precision", "Rows"], [...lines, ["Mean", interval(mean), "", ""]])),
    caveat && h("p.notice", caveat));
}
