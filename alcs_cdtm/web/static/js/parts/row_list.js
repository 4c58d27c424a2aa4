// A page of rows, each of which opens to be labelled or corrected.

import { button, h, theirs } from "../base/dom.js";
import { counted, number, percent, plain } from "../base/format.js";
import { loader } from "../base/states.js";
import { pictureAddress, rowTitle, withCauseOfFailure } from "./card.js";
import { className } from "./classes.js";
import { disagreement, labelOf, openRow, signature } from "./row_dialog.js";

const THUMBNAIL = 400; // pixels: twice its room, for a sharp screen
const TYPING_MS = 200;

/** The words have no accents, so each character of their plain text is traced back to its own. */
function highlighted(text, words) {
  if (!words.length) return text;
  const characters = [...text];
  const forms = characters.map(plain);
  const owners = forms.flatMap((form, place) => Array(form.length).fill(place));
  const [searched, marked] = [forms.join(""), new Set()];
  for (const word of words.map(plain).filter(Boolean)) {
    for (let at = searched.indexOf(word); at >= 0; at = searched.indexOf(word, at + word.length)) {
      for (let place = owners[at]; place < (owners[at + word.length] ?? characters.length); place++) marked.add(place);
    }
  }
  const runs = [];
  characters.forEach((character, place) => {
    if (runs.at(-1)?.isMarked === marked.has(place)) runs.at(-1).text += character;
    else runs.push({ text: character, isMarked: marked.has(place) });
  });
  return runs.map((run) => (run.isMarked ? h("mark", run.text) : run.text));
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

function thumbnail(row, pool, open) {
  const attributes = { src: pictureAddress(row, pool, THUMBNAIL), alt: `The picture of row ${row}`, loading: "lazy" };
  return withCauseOfFailure(h("img.thumbnail", { ...attributes, onclick: () => open(row) }));
}

function item(line, listing, open) {
  const verb = line.answered ? "Change" : "Label";
  const opener = h("button", { type: "button", "aria-label": `${verb} row ${line.row}`, onclick: () => open(line.row) }, verb);
  const tags = [line.audited && "Audit", line.from_pool && "From the pool"];
  return h("li", { "data-row": line.row },
    line.picture != null && thumbnail(line.row, listing.pool, open),
    h(".about",
      h("p.title", h("span", rowTitle(line)), tags.map((tag) => tag && h("span.tag", tag)), signature(line)),
      preview(line, listing.words),
      line.note && h("p.small", h("span.tag", "Note"), " ", theirs(highlighted(line.note, listing.words))),
      disagreement(line),
      line.doubt && doubt(line.doubt)),
    h(".verdict", labelOf(line), opener));
}

/** Pictures go in a grid. Those of the history come sorted by class, and each class gets a heading. */
function items(listing, open, isByClass) {
  const list = (lines) => h(listing.has_pictures ? "ul.gallery" : "ul", lines.map((line) => item(line, listing, open)));
  if (!listing.has_pictures || !isByClass) return list(listing.rows);
  const groups = Map.groupBy(listing.rows, ({ label }) => label);
  return [...groups].map(([label, lines]) =>
    h("section.class-group", h("h2", label === null ? "Skipped, or with no label" : className(label)), list(lines)));
}

function pager({ count, start, page_rows: size, rows }, turnTo) {
  if (count <= size) return h("p.pager.muted", { role: "status" }, counted(count, "row"));
  const turn = (text, to) => Object.assign(button(text, () => turnTo(to)), { disabled: to < 0 || to >= count });
  const where = `${number(start + 1)}–${number(start + rows.length)} of ${number(count)}`;
  return h(".pager", h("span.muted", { role: "status" }, where), turn("Previous", start - size), turn("Next", start + size));
}

/** `fetch(start)` brings a listing, and `whenEmpty()` says what to do if it has no row. */
export function rowList(waitingText, fetch, whenEmpty, { isByClass = false } = {}) {
  const element = h(".row-list", { tabindex: -1 });
  let start = 0;
  let typing = null;
  let isOpen = false;

  async function open(row, pool) {
    isOpen = true;
    const hasChanged = await openRow(row, pool);
    isOpen = false;
    if (hasChanged) await reload(row);
  }

  /** Stays on its page of rows, and keeps the focus on its row. */
  async function reload(focused = document.activeElement.closest("[data-row]")?.dataset.row) {
    if (isOpen) return;
    await load();
    if (focused === undefined || document.activeElement !== document.body) return;
    (element.querySelector(`[data-row="${focused}"] button`) ?? element).focus({ preventScroll: true });
  }

  async function turnTo(place) {
    start = place;
    await load();
    element.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  const load = loader(element, waitingText, () => fetch(start), (listing) =>
    listing.count === 0 ? whenEmpty()
      : [items(listing, (row) => open(row, listing.pool), isByClass), pager(listing, turnTo)]);

  function restart() {
    start = 0;
    load();
  }

  function restartSoon() {
    clearTimeout(typing);
    typing = setTimeout(restart, TYPING_MS);
  }

  return { element, restart, restartSoon, reload };
}
