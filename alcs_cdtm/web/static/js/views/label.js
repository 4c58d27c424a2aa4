// The labelling screen: one row, one answer.

import { get } from "../base/api.js";
import { button, fill, h } from "../base/dom.js";
import { counted, number } from "../base/format.js";
import { onKeys } from "../base/keys.js";
import { explain, onState, refresh, session } from "../base/session.js";
import { announce } from "../base/toast.js";
import { advicePanel } from "../parts/advice.js";
import { rowCard, rowTitle, whenVisible } from "../parts/card.js";
import { className } from "../parts/classes.js";
import { skipButton, undoButton } from "../parts/commands.js";
import { ending, leaveAudit } from "../parts/endings.js";
import { guidelinePanel } from "../parts/guidelines.js";
import { noteField } from "../parts/note.js";
import { classPicker, saveChoice } from "../parts/picker.js";
import { wayToStop } from "../parts/screening.js";

// Nobody judges a row faster, so an earlier press is the second half of a double one.
const GLANCE_MS = 250;
const HELPED_LABELS = 8;

function heading(state) {
  const isAudit = state.audit.size !== null;
  const turn = `${isAudit ? "Audit" : "Question"} ${number(state.done + 1)}${state.total ? ` of ${number(state.total)}` : ""}`;
  return h("header",
    h("h1", rowTitle(state.question)),
    h(".turn", h(isAudit ? "span.tag.strong" : "span.muted", turn),
      state.total > 0 && h("progress", { max: state.total, value: state.done, "aria-label": turn }),
      isAudit && button("Pause", leaveAudit, ".quiet.small")));
}

function firstHelp({ labels, classes, is_review: isReview }) {
  if (isReview) return labels < HELPED_LABELS ? "Decide with one key. If in doubt, include the record." : "";
  if (classes.length === 0) return "Type a name and press Enter. Each class then gets a key.";
  return labels < HELPED_LABELS ? "Press a class’s key, or type to find or add one." : "";
}

/** Names what undo would take back. */
function lastAct({ last }) {
  if (!last) return h("span.muted", "Each answer is saved at once.");
  if (last.kind !== "answer") return h("span.muted", `Saved ${last.words}.`);
  return [h("span.muted", `Saved row ${last.row}:`), last.label === null ? h("span", "skipped") : className(last.label)];
}

/** Whether a change is under way after which another row may come. */
const isMoving = () => session.unsaved.some(({ moveOn }) => moveOn);

export function labelScreen(signal) {
  let shown = null; // the row on the screen, which every answer names
  let seen = null; // the same, once it has been there for a glance
  let slow = null;
  let advisedOn = null;

  // An answer is never queued: it would fall on a row that nobody has seen.
  const isReady = () => shown !== null && seen === shown && !isMoving();
  const picker = classPicker({ save, isReady });
  const [advice, note] = [advicePanel(picker.choose, signal), noteField()];
  const row = h(".row");
  const question = h("section.panel.question", { "aria-label": "The row to label" }, row, note.element);
  const [prompt, last] = [h("p.muted.small.first-help"), h("p.last")];
  const [outlook, disputed] = [h("a.outlook", { href: "#progress" }), h("a.outlook", { href: "#review/disputed" })];
  const actions = h(".actions", skipButton(() => picker.choose({ label: null })), undoButton(signal));
  const answers = h("section.panel.answers", { "aria-label": "Your answer" }, h("h2", session.state.is_review ? "Your decision" : "Its class"), picker.element, prompt, actions, last);
  const element = h(".labelling", question, h(".side", answers, advice.element, guidelinePanel(signal), disputed, outlook));

  async function save(choice) {
    try {
      return await saveChoice("answer", { row: shown.row, pool: shown.pool, ...choice });
    } catch (error) {
      if (error.status !== 409) throw error;
      await explain(error); // the row moves on, so what was typed for it is not given back
    }
  }

  function showReadiness() {
    answers.ariaDisabled = String(!isReady());
    clearTimeout(slow);
    if (isMoving()) slow = setTimeout(() => element.classList.add("saving"), GLANCE_MS);
    else element.classList.remove("saving");
    if (isMoving() || !shown) note.leave();
    else note.show(shown);
  }

  async function letSee(card, delay) {
    await whenVisible(question);
    setTimeout(() => {
      if (card !== shown) return;
      seen = card;
      showReadiness();
    }, delay);
  }

  function showRow(state, delay) {
    const isSame = shown && shown.row === state.question?.row && shown.pool === state.question.pool;
    const isScrolled = scrollY > 0; // asked later, this would lay the page out twice
    if (!isSame) shown = state.question;
    element.classList.toggle("ended", !shown);
    if (isSame) row.firstChild.replaceWith(heading(state));
    else if (shown) {
      fill(row, heading(state), rowCard(shown));
      question.dataset.row = shown.row;
      if (isScrolled) scrollTo(0, 0);
      announce(`Row ${shown.row}`);
      letSee(shown, delay);
    } else {
      fill(row, ending(state));
      delete question.dataset.row;
      announce(row.querySelector("h3").textContent);
    }
    showReadiness();
  }

  async function showOutlook(state) {
    const own = (advisedOn = state.labels_revision);
    const signs = state.audit.size === null ? await get("stopping").catch(() => null) : null;
    const said = signs?.advice;
    if (own !== advisedOn) return;
    const conditions = signs?.caveats?.length > 0 && h("span.muted", "The stopping rule has conditions that do not all hold. See Progress.");
    fill(outlook, said && [h("b", said[0]), wayToStop(signs), h("span.muted", said[1]), conditions]);
  }

  function show(state, { moveOn }, delay = GLANCE_MS) {
    // Only the person moves a row off the screen: they may be about to answer it.
    if (moveOn || (!shown && state.question)) showRow(state, delay);
    if (shown) advice.show(shown.row);
    picker.show(state.classes);
    prompt.textContent = firstHelp(state);
    fill(last, lastAct(state));
    fill(disputed, state.disputes > 0 && [h("b", `${counted(state.disputes, "disagreement")} to settle`), h("span.muted", "Both labels are under Review.")]);
    showOutlook(state);
  }

  onKeys(element, (command) => shown && (command === "note" ? note.focus : picker.actionFor(command)), signal);
  session.addEventListener("unsaved", showReadiness, { signal });
  let drawn = session.state;
  onState((state, cause) => {
    const isNews = ["revision", "end"].some((key) => state[key] !== drawn[key]) || state.last?.id !== drawn.last?.id;
    drawn = state;
    if (cause.moveOn || isNews) show(state, cause);
  }, signal);
  show(session.state, { moveOn: true }, 0);
  refresh({ moveOn: true }).catch(explain);
  return { element, start: () => session.state.classes.length === 0 && picker.focus() };
}
