// A page of rows, each of which opens to be labelled or corrected.

import { button, h, theirs } from "../base/dom.js";
import { counted, number, percent } from "../base/format.js";
import { loader } from "../base/states.js";
import { pictureAddress, rowTitle } from "./card.js";
import { disagreement, labelOf, openRow } from "./row_dialog.js";

const THUMBNAIL = 128;
const TYPING_MS = 200;

function highlighted(text, words) {
  if (!words.length) return text;
  const escaped = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return text.split(new RegExp(`(${escaped.join("|")})`, "i")).map((part, place) => (place % 2 ? h("mark", part) : part));
}

function preview({ cells }, words) {
  const cell = ({ name, text, is_text: isText }) =>
    isText ? h("span.passage", { dir: "auto" }, highlighted(text, words))
      : h("span.cell", h("span.muted", theirs(name), " "), theirs(highlighted(text, words)));
  return h("p.preview", cells.map(cell));
}

function doubt({ prediction, probability }) {
  return h("p.small.doubt", "The model would say ", h("b", theirs(prediction)), `, and gives your label ${percent(probability)}.`);
}

function item(line, listing, open) {
  const verb = line.answered ? "Change" : "Label";
  const opener = h("button", { type: "button", "aria-label": `${verb} row ${line.row}`, onclick: () => open(line.row) }, verb);
  const tags = [line.audited && "Audit", line.from_pool && "From the pool", line.by && `by ${line.by}`];
  return h("li", { "data-row": line.row },
    line.picture != null && h("img.thumbnail", { src: pictureAddress(line.row, listing.pool, THUMBNAIL), alt: "", loading: "lazy" }),
    h(".about",
      h("p.title", h("span", rowTitle(line)), tags.map((tag) => tag && h("span.tag", theirs(tag)))),
      preview(line, listing.words),
      line.note && h("p.small", h("span.tag", "Note"), " ", theirs(highlighted(line.note, listing.words))),
      disagreement(line),
      line.doubt && doubt(line.doubt)),
    h(".verdict", labelOf(line), opener));
}

function pager({ count, start, page_rows: size, rows }, turnTo) {
  if (count <= size) return h("p.pager.muted", { role: "status" }, counted(count, "row"));
  const turn = (text, to) => Object.assign(button(text, () => turnTo(to)), { disabled: to < 0 || to >= count });
  const where = `${number(start + 1)}–${number(start + rows.length)} of ${number(count)}`;
  return h(".pager", h("span.muted", { role: "status" }, where), turn("Previous", start - size), turn("Next", start + size));
}

/** `fetch(start)` brings a listing, and `whenEmpty()` says what to do if it has no row. */
export function rowList(waitingText, fetch, whenEmpty) {
  const element = h(".row-list", { tabindex: -1 });
  let start = 0;
  let typing = null;

  async function open(row, pool) {
    if (!(await openRow(row, pool))) return;
    await load();
    (element.querySelector(`[data-row="${row}"] button`) ?? element).focus();
  }

  async function turnTo(place) {
    start = place;
    await load();
    element.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  const load = loader(element, waitingText, () => fetch(start), (listing) =>
    listing.count === 0 ? whenEmpty()
      : [h("ul", listing.rows.map((line) => item(line, listing, (row) => open(row, listing.pool)))), pager(listing, turnTo)]);

  function restart() {
    start = 0;
    load();
  }

  function restartSoon() {
    clearTimeout(typing);
    typing = setTimeout(restart, TYPING_MS);
  }

  return { element, restart, restartSoon };
}
