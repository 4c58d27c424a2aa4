// A row's note. It is saved on Enter, and on leaving the field.

import { h } from "../base/dom.js";
import { change, explain } from "../base/session.js";

export function noteField({ row, pool, note }) {
  const input = h("input", {
    type: "text", value: note, maxlength: 2000, dir: "auto", autocomplete: "off",
    placeholder: "Leave a note on this row", "aria-label": `Note on row ${row}`, "aria-keyshortcuts": "N",
  });
  const status = h("span.muted.small", { role: "status" });
  let saved = note;

  async function save() {
    const [before, text] = [saved, input.value.trim()];
    if (text === before) return;
    saved = text;
    try {
      await change("note", { row, pool, text }, { moveOn: false });
      status.textContent = text ? "Note saved" : "Note deleted";
    } catch (error) {
      saved = before;
      explain(error);
    }
  }

  input.addEventListener("blur", save);
  input.addEventListener("input", () => (status.textContent = ""));
  input.addEventListener("keydown", (event) => {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    if (event.key === "Escape") input.value = saved;
    event.preventDefault();
    input.blur();
  });
  const element = h(".note", h(".finder", input, h("kbd", { "aria-hidden": "true" }, "N")), status);
  return { element, focus: () => input.focus() };
}
