// The classes, each of which can be renamed or merged into another.

import { openDialog } from "../base/dialog.js";
import { button, fill, form, h, labelled, select, theirs } from "../base/dom.js";
import { counted } from "../base/format.js";
import { change, onState, session } from "../base/session.js";
import { empty, link } from "../base/states.js";
import { className } from "./classes.js";
import { editGuideline } from "./guidelines.js";

function openRenaming(title, old, text, field, control, merges) {
  const problem = h("p.problem", { role: "alert" });
  const save = () =>
    change("rename", { old, new: control.value, merges }).then(
      () => dialog.close(),
      (error) => {
        problem.textContent = error.message;
        control.focus();
      },
    );
  const actions = h(".actions", h("button.primary", merges ? "Merge" : "Rename"), button("Cancel", () => dialog.close()));
  const dialog = openDialog(title, form(".stack", save, h("p", text), labelled(field, control), problem, actions));
  control.focus();
  control.select?.();
}

function rename({ name, count }) {
  const input = h("input", { type: "text", value: name, required: true, maxlength: 200, dir: "auto" });
  const text = ["“", theirs(name), `” has ${counted(count, "label")}. It keeps its key.`];
  openRenaming("Rename a class", name, text, "New name", input, false);
}

function merge({ name, count }) {
  const others = session.state.classes.filter((other) => other.name !== name).map((other) => [other.name, other.name]);
  const chooser = Object.assign(select([["", "Choose a class"], ...others], ""), { required: true });
  const text = ["“", theirs(name), `” has ${counted(count, "label")}, which the other class takes over. Undo cannot part them again.`];
  openRenaming("Merge two classes", name, text, "Merge into", chooser, true);
}

export function classList(signal) {
  const element = h("div", { tabindex: -1 });
  let drawn = null;

  function draw(state) {
    const classes = state.classes.filter(({ count, guideline }) => count > 0 || guideline !== null);
    if (drawn === JSON.stringify(classes)) return;
    drawn = JSON.stringify(classes);
    const action = (verb, act, each) =>
      h("button", { type: "button", "aria-label": `${verb} ${each.name}`, onclick: () => act(each) }, verb);
    const item = (each) =>
      h("li", className(each.name), h("span.muted", counted(each.count, "label")),
        h(".actions", action("Describe", editGuideline, each), action("Rename", rename, each), classes.length > 1 && action("Merge", merge, each)));
    fill(element, classes.length ? h("ul.class-list", classes.map(item))
      : empty("No classes yet", "A class appears with its first label.", link("Go to labelling", "#label", ".primary")));
  }

  draw(session.state);
  onState(draw, signal);
  return element;
}
