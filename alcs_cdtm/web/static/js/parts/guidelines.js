// The classes' descriptions, which say what belongs in each class. Anybody can edit them.

import { openDialog } from "../base/dialog.js";
import { button, fill, form, h, labelled, theirs } from "../base/dom.js";
import { change, onChangeOf, session } from "../base/session.js";
import { className } from "./classes.js";

export function editGuideline({ name, guideline }) {
  const input = h("textarea", { rows: 4, maxlength: 2000, dir: "auto" }, guideline);
  const problem = h("p.problem", { role: "alert" });
  let was = guideline ?? "";
  const save = () =>
    change("describe", { name, text: input.value, was }, { moveOn: false }).then(
      () => dialog.close(),
      (error) => {
        problem.textContent = error.message;
        was = session.state.classes.find((each) => each.name === name)?.guideline ?? "";
        input.focus();
      },
    );
  const text = ["Everybody who labels sees the guideline of “", theirs(name), "”. For texts, the model reads it too."];
  const actions = h(".actions", h("button.primary", "Save"), button("Cancel", () => dialog.close()));
  const dialog = openDialog("Edit a guideline", form(".stack", save, h("p", text), labelled("What belongs in this class", input), problem, actions));
  input.focus();
}

const declaredIn = (state) => state.classes.filter(({ guideline }) => guideline !== null);

/** It shows once classes are declared, and is open if any has a description. */
export function guidelinePanel(signal) {
  const list = h("ul", { tabindex: 0, "aria-label": "The guidelines" });
  const isDescribed = declaredIn(session.state).some(({ guideline }) => guideline);
  const element = h("details.panel.guidelines", { open: isDescribed }, h("summary", "Guidelines"), list);
  function item(each) {
    const edit = button("Edit", () => editGuideline(each), ".quiet.small");
    edit.ariaLabel = `Edit the guideline of ${each.name}`;
    return h("li", className(each.name), edit, h("p.muted", each.guideline ? theirs(each.guideline) : "No description yet."));
  }
  function draw(state) {
    element.hidden = declaredIn(state).length === 0;
    fill(list, declaredIn(state).map(item));
  }
  onChangeOf((state) => declaredIn(state).map(({ name, guideline }) => [name, guideline]), draw, signal);
  draw(session.state);
  return element;
}
