// The review screen: the history, the doubted labels, a search of the pool, and the classes.

import { get } from "../base/api.js";
import { form, h, labelled, select } from "../base/dom.js";
import { onKeys } from "../base/keys.js";
import { classNames, onChangeOf, session } from "../base/session.js";
import { empty, link } from "../base/states.js";
import { classList } from "../parts/class_list.js";
import { classChooser } from "../parts/classes.js";
import { undoButton } from "../parts/commands.js";
import { rowList } from "../parts/row_list.js";

const KINDS = [["", "All answers"], ["noted", "With a note"], ["skipped", "Skipped"], ["audited", "Audited"], ["disputed", "Disputed"]];
const toLabelling = () => link("Go to labelling", "#label", ".primary");

function searchField(placeholder, list, signal) {
  const input = h("input", { type: "search", placeholder, maxlength: 200, dir: "auto", oninput: list.restartSoon });
  onKeys(input, (command) => ["find", "type"].includes(command) && (() => input.focus()), signal);
  onChangeOf(({ revision }) => revision, () => list.reload(), signal);
  return input;
}

function history(signal, kind = "") {
  const query = () => ({ words: words.value, label: label.value, only: only.value });
  const list = rowList("Reading the history…", (start) => get("history", { ...query(), start }), () =>
    Object.values(query()).some(Boolean)
      ? empty("No answer fits", "Try fewer words, or another filter.")
      : empty("No answers yet", "Each row that you label is listed here, and can be corrected.", toLabelling()), { isByClass: true });
  const words = searchField("Cells, labels and notes", list, signal);
  const [label, only] = [classChooser("All classes", "", list.restart, signal), select(KINDS, kind, list.restart)];
  list.restart();
  return [form(".controls", list.restart, labelled("Search", words), labelled("Class", label), labelled("Show", only)), list.element];
}

function doubts(signal) {
  if (session.state.trained_classes.length < 2) {
    return empty("Nothing to doubt yet", "The model needs labels of two classes before it can question one.", toLabelling());
  }
  const list = rowList("Checking each label against a model that has not seen it…", () => get("doubts"), () =>
    empty("The model doubts no label", "Look again when you have labelled more.", toLabelling()));
  list.restart();
  onChangeOf(classNames, () => list.reload(), signal);
  const about = "The labels that a model trained on the others contradicts most. Many are right: rows are chosen for being hard.";
  return [h("p.muted.lead", about), list.element];
}

function pool(signal) {
  const list = rowList("Searching…", (start) => get("search", { words: words.value, start }), () =>
    empty("No row holds all of these words", "Try fewer words, or a part of one."));
  const words = searchField("Words, column:value, or a row number", list, signal);
  list.restart();
  const about = "Do you know of an example, above all of a rare class? Label it, and the model will look for more like it.";
  return [h("p.muted.lead", about), form(".controls", list.restart, labelled("Search the pool", words)), list.element];
}

const PARTS = { history: ["History", history], doubts: ["Doubted", doubts], pool: ["Pool", pool], classes: ["Classes", classList] };

export function reviewScreen(signal, asked) {
  const part = Object.hasOwn(PARTS, asked) ? asked : "history";
  const tab = ([name, [title]]) => h("a", { href: `#review/${name}`, "aria-current": name === part && "page" }, title);
  const tabs = h("nav.tabs", { "aria-label": "Parts of the review" }, Object.entries(PARTS).map(tab));
  const content = asked === "disputed" ? history(signal, "disputed") : PARTS[part][1](signal);
  const element = h(".review", h(".heading", h("h1", "Review"), undoButton(signal), tabs), h("section.panel", content));
  return { element };
}
