// One row in a dialog, to label it, to correct its label or to settle a disagreement.

import { get } from "../base/api.js";
import { openDialog } from "../base/dialog.js";
import { h, theirs } from "../base/dom.js";
import { moment } from "../base/format.js";
import { onKeys } from "../base/keys.js";
import { explain, onChangeOf, refresh, session } from "../base/session.js";
import { toast } from "../base/toast.js";
import { rowCard } from "./card.js";
import { className } from "./classes.js";
import { actButton, skipButton } from "./commands.js";
import { noteField } from "./note.js";
import { classPicker, saveChoice } from "./picker.js";

export const labelOf = ({ label, answered }) =>
  label !== null ? className(label) : h("span.muted", answered ? "Skipped" : "No label");

const when = (at) => h("time", { datetime: at }, moment(at));

/** Who gave the label that counts, and when. */
export function signature({ vote }) {
  if (!vote?.by && !vote?.at) return null;
  return h("span.muted.small.signature", vote.by && ["by ", theirs(vote.by), vote.at && ", "], vote.at && when(vote.at));
}

export function disagreement({ vote, disputes }) {
  const claim = ({ label, by, at }) =>
    [" ", by ? theirs(by) : "Somebody", " says “", theirs(label), "”", at && [" (", when(at), ")"], "."];
  return disputes.length > 0 && h("p.small.dispute", h("span.tag.warning", "Disputed"), [vote, ...disputes].map(claim));
}

function settling({ vote, disputes }, choose) {
  const labels = new Set([vote, ...disputes].map(({ label }) => label));
  const offer = (label) => actButton("", () => choose({ label, new: "confirmed" }), {}, h("span", "Settle on “", theirs(label), "”"));
  return h(".actions", [...labels].map(offer));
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
  let isSaving = false;

  async function save(choice) {
    isSaving = true;
    const data = { row, pool: card.pool, was: card.label, ...choice };
    const state = await saveChoice(card.answered ? "correct" : "answer", data).finally(() => (isSaving = false));
    if (state) dialog.close();
    if (state && !state.warning) toast(`Saved ${state.last.words}.`);
    return state;
  }

  const [picker, note] = [classPicker({ save, isReady: () => !isSaving, holdsFocus: true }), noteField()];
  const answers = h(".answers",
    h("p.last", h("span.muted", "Now:"), labelOf(card)),
    card.disputes.length > 0 ? [disagreement(card), settling(card, picker.choose)] : signature(card),
    picker.element, h(".actions", skipButton(() => picker.choose({ label: null }))));
  const title = `Row ${row}${card.id ? ` · ${card.id}` : ""}`;
  const dialog = openDialog(title, h(".row-dialog", h(".question", rowCard(card), note.element), answers), ".wide");
  const closing = new AbortController();
  note.show(card);
  picker.show(session.state.classes);
  picker.focus();
  onChangeOf(({ classes }) => classes, ({ classes }) => picker.show(classes), closing.signal);
  onKeys(answers, (command) => (command === "note" ? note.focus : picker.actionFor(command)), closing.signal);
  await new Promise((resolve) => dialog.addEventListener("close", resolve));
  closing.abort();
  await refresh().catch(() => {});
  return session.state.revision !== revision;
}
