// A row's note. It is saved on Enter, and on leaving the field.

import { h } from "../base/dom.js";
import { SHORTCUTS } from "../base/keys.js";
import { change } from "../base/session.js";
import { toast } from "../base/toast.js";

/** The field outlasts its rows, so that what is typed while the next row comes goes to that one. */
export function noteField() {
  const [written, spoken] = SHORTCUTS.note;
  const input = h("input", {
    type: "text", maxlength: 2000, dir: "auto", autocomplete: "off",
    placeholder: "Leave a note on this row", "aria-keyshortcuts": spoken,
  });
  const status = h("span.muted.small", { role: "status" });
  let card = null;

  function say(text, isProblem = false) {
    status.textContent = text;
    status.classList.toggle("problem", isProblem);
  }

  async function save() {
    const [own, before, text] = [card, card?.note, input.value.trim()];
    if (!own || text === before) return;
    own.note = text;
    try {
      await change("note", { row: own.row, pool: own.pool, text }, { moveOn: false });
      if (own === card) say(text ? "Note saved" : "Note deleted");
    } catch (error) {
      own.note = before;
      if (own === card && input.isConnected) say(error.message, true);
      else toast(`The note on row ${own.row} was not saved. ${error.message}`, { isError: true });
    }
  }

  function leave() {
    if (!card) return;
    save();
    card = null;
    input.value = "";
    input.blur();
    say("");
  }

  function show(next) {
    if (card?.row === next.row && card.pool === next.pool) return;
    leave();
    card = next;
    input.ariaLabel = `Note on row ${card.row}`;
    input.value = [card.note, input.value].filter(Boolean).join(" ");
    if (document.activeElement !== input) save();
  }

  input.addEventListener("blur", save);
  input.addEventListener("input", () => say(""));
  input.addEventListener("keydown", (event) => {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    if (event.key === "Escape") input.value = card?.note ?? "";
    event.preventDefault();
    input.blur();
  });
  const element = h(".note", h(".finder", input, h("kbd", { "aria-hidden": "true" }, written)), status);
  return { element, show, leave, focus: () => input.focus() };
}
