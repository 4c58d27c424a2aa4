// A screening: how near its stop is, its counts, and its export.

import { get } from "../base/api.js";
import { h, panel } from "../base/dom.js";
import { number } from "../base/format.js";
import { onChangeOf } from "../base/session.js";
import { loader } from "../base/states.js";
import { downloadButton } from "./download.js";

const FILES = {
  "screened.ris": ["Records as RIS", "For Zotero, EndNote or Mendeley"],
  "screened.xlsx": ["Records as a workbook", "Each with its decision and note"],
  "screened.csv": ["Records as CSV", "The same, for a script"],
  "screened.html": ["Report", "PRISMA counts, curve and methods paragraph"],
};

/** The way to the stop, if no further record turns out to be relevant. */
export const wayToStop = ({ labels, to_go: toGo }) =>
  toGo != null && h("progress", { max: labels + toGo, value: labels, "aria-label": "The way to the stop" });

export const caveats = (signs) => signs.caveats.map((text) => h("p.notice", text));

const flowTable = ({ flow }) =>
  h("table", h("tbody", flow.map(([name, count]) => h("tr", h("th", { scope: "row" }, name), h("td", number(count))))));

function standing(signs) {
  const [title, text] = signs.advice ?? ["No decision yet", ""];
  return [
    panel("Where the review stands",
      h("p", h("b", `${title}. `), text), wayToStop(signs), signs.audit && h("p", signs.audit), caveats(signs)),
    panel("Counts for the PRISMA diagram", flowTable(signs)),
  ];
}

export function reviewResults(signal) {
  const place = h(".columns");
  const load = loader(place, "Counting…", () => get("stopping"), standing);
  load();
  onChangeOf((state) => state.labels_revision, load, signal);
  const downloads = Object.entries(FILES).map(([kind, words], position) => downloadButton(kind, words, position === 0));
  return [place, panel("Export", h(".downloads", downloads))];
}
