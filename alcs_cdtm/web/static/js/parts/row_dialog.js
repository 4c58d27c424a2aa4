// One row in a dialog, to label it or to correct its label.

import { get } from "../base/api.js";
import { openDialog } from "../base/dialog.js";
import { button, h, theirs } from "../base/dom.js";
import { onKeys } from "../base/keys.js";
import { explain, refresh, session } from "../base/session.js";
import { toast } from "../base/toast.js";
import { rowCard } from "./card.js";
import { className, offeredClasses } from "./classes.js";
import { noteField } from "./note.js";
import { classPicker, saveChoice } from "./picker.js";

export const labelOf = ({ label, answered }) =>
  label !== null ? className(label) : h("span.muted", answered ? "Skipped" : "No label");

export function disagreement({ disputes }) {
  const claim = ({ label, by }) => [" ", by ? theirs(by) : "Somebody", " says “", theirs(label), "”."];
  return disputes.length > 0 && h("p.small", h("span.tag", "Disputed"), disputes.map(claim));
}

let isOpening = false;

/** Resolves when the dialog has closed, to whether anything may have changed. */
export async function openRow(row, pool) {
  if (isOpening) return false;
  isOpening = true;
  const card = await get(`rows/${row}`, { pool }).catch(explain);
  isOpening = false;
  if (!card) return true;
  const revision = session.state.revision;
  const problem = h("p.problem", { role: "alert" });
  let isSaving = false;

  async function choose(choice) {
    if (isSaving) return;
    isSaving = true;
    const data = { row, pool: card.pool, was: card.label, ...choice };
    try {
      if (await saveChoice(card.answered ? "correct" : "answer", data)) {
        dialog.close();
        if (!card.answered) toast(`Saved row ${row}.`);
      }
    } catch (error) {
      if (error.status === 409) {
        await explain(error);
        dialog.close();
      } else problem.textContent = error.message;
    }
    isSaving = false;
  }

  const [picker, note] = [classPicker(choose), noteField(card)];
  const skip = () => choose({ label: null });
  picker.show(offeredClasses());
  const answers = h(".answers",
    h("p.last", h("span.muted", "Now:"), labelOf(card)), disagreement(card), picker.element, problem,
    h(".actions", button([h("kbd", { "aria-hidden": "true" }, "S"), "Mark as skipped"], skip)));
  const title = `Row ${row}${card.id ? ` · ${card.id}` : ""}`;
  const dialog = openDialog(title, h(".row-dialog", h(".question", rowCard(card), note.element), answers), ".wide");
  const closing = new AbortController();
  onKeys(answers, (key) => ({ s: skip, n: note.focus })[key] ?? picker.actionFor(key), closing.signal);
  await new Promise((resolve) => dialog.addEventListener("close", resolve));
  closing.abort();
  await refresh().catch(() => {});
  return session.state.revision !== revision;
}
