// The map of the pool, with the labelled rows on it.

import { h, labelled, select, svg } from "../base/dom.js";
import { counted } from "../base/format.js";
import { session } from "../base/session.js";
import { responsive } from "./chart.js";
import { className, shape } from "./classes.js";

const EDGE = 12;
const MOST_IN_LEGEND = 12;

export function poolMap({ pool, marks }, openRow) {
  const names = session.state.classes.map(({ name }) => name);
  const chooser = select([["", "All classes"], ...names.map((name) => [name, name])], "", highlight);
  const description = `A map of the pool with ${counted(marks.length, "labelled row")}. Review lists the same rows.`;

  const isFaint = (label) => chooser.value !== "" && label !== chooser.value;
  const map = responsive(description, (width) => Math.min(Math.max(width * 0.75, 260), 460), (width, height) => {
    const place = ([x, y]) => `${EDGE + x * (width - 2 * EDGE)} ${EDGE + (1 - y) * (height - 2 * EDGE)}`;
    const mark = ({ row, label, at }) =>
      shape(label, { transform: `translate(${place(at)})`, "data-label": label, "data-faint": isFaint(label), onclick: () => openRow(row) },
        svg("title", `Row ${row}: ${label}`));
    return [svg("path.pool", { d: pool.map((at) => `M${place(at)}h0`).join("") }), marks.map(mark)];
  });
  map.classList.add("map");

  function highlight() {
    for (const each of map.querySelectorAll(".shape")) each.toggleAttribute("data-faint", isFaint(each.dataset.label));
  }

  const sampled = pool.length < session.state.rows ? `a sample of ${counted(pool.length, "row")}` : "the pool’s rows";
  return [
    h("p.muted", `Similar rows lie close together. The small dots are ${sampled}. Click a labelled one to open it.`),
    map,
    h(".legend", names.length <= MOST_IN_LEGEND && h("ul", names.map((name) => h("li", className(name)))),
      names.length > 1 && labelled("Highlight", chooser)),
  ];
}
