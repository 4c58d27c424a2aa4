// The labelling screen: one row, one answer.

import { get } from "../base/api.js";
import { button, fill, h } from "../base/dom.js";
import { number } from "../base/format.js";
import { onKeys } from "../base/keys.js";
import { change, explain, onState, refresh, session } from "../base/session.js";
import { announce, toast } from "../base/toast.js";
import { advicePanel } from "../parts/advice.js";
import { rowCard, rowTitle, whenVisible } from "../parts/card.js";
import { className, offeredClasses } from "../parts/classes.js";
import { ending, leaveAudit } from "../parts/endings.js";
import { noteField } from "../parts/note.js";
import { classPicker, saveChoice } from "../parts/picker.js";
import { stoppingVerdict } from "../parts/stopping.js";

// Nobody judges a row faster, so an earlier press is the second half of a double one.
const GLANCE_MS = 250;
const HELPED_LABELS = 8;

function heading(state) {
  const isAudit = state.audit.size !== null;
  const turn = `${isAudit ? "Audit" : "Query"} ${number(state.done + 1)}${state.total ? ` of ${number(state.total)}` : ""}`;
  return h("header",
    h("h1", rowTitle(state.question)),
    h(".turn", h(isAudit ? "span.tag.strong" : "span.muted", turn),
      state.total > 0 && h("progress", { max: state.total, value: state.done, "aria-label": turn }),
      isAudit && button("Pause", leaveAudit, ".quiet.small")));
}

function firstHelp({ labels }) {
  if (offeredClasses().length === 0) return "Type a name and press Enter. Each class then gets a key.";
  return labels < HELPED_LABELS ? "Press a class’s key, or press / and type a new class." : "";
}

function lastAnswer({ last }) {
  if (!last) return h("span.muted", "Each answer is saved at once.");
  return [h("span.muted", `Saved row ${last.row}:`), last.label === null ? h("span", "skipped") : className(last.label)];
}

const keyed = (text, key, onclick) =>
  h("button", { type: "button", "aria-keyshortcuts": key, onclick: (event) => event.detail > 1 || onclick() },
    h("kbd", { "aria-hidden": "true" }, key), text);

export function labelScreen(signal) {
  let shown = null; // the row on the screen, which every answer names
  let note = null;
  let readiness = 0;
  let nextCheck = 0;

  const picker = classPicker(answer);
  const advice = advicePanel(answer, signal);
  const question = h("section.panel.question", { "aria-label": "The row to label" });
  const [prompt, last, outlook] = [h("p.muted.small.first-help"), h("p.last"), h("a.outlook", { href: "#progress" })];
  const skipButton = keyed("Skip", "S", () => answer({ label: null }));
  const undoButton = keyed("Undo", "U", undo);
  const answers = h("section.panel.answers", { "aria-label": "Your answer" },
    h("h2", "Its class"), picker.element, prompt, h(".actions", skipButton, undoButton), last);
  const element = h(".labelling", question, h(".side", answers, advice.element, outlook));

  const isReady = () => answers.ariaDisabled !== "true";

  function hold() {
    answers.ariaDisabled = "true";
    return ++readiness;
  }

  async function release(delay) {
    const own = hold();
    await whenVisible(question);
    setTimeout(() => own === readiness && (answers.ariaDisabled = "false"), delay);
  }

  async function act(save) {
    if (!isReady()) return;
    const own = hold();
    const slow = setTimeout(() => element.classList.add("saving"), GLANCE_MS);
    await save().catch(explain);
    clearTimeout(slow);
    element.classList.remove("saving");
    if (own === readiness) release(GLANCE_MS);
  }

  function answer(choice) {
    if (shown) act(() => saveChoice("answer", { row: shown.row, pool: shown.pool, ...choice }));
  }

  function undo() {
    const row = session.state.last?.row;
    if (row === undefined) toast("There is no answer of yours to undo.");
    else act(() => change("undo", { row }).then(() => toast(`Took back the answer to row ${row}.`)));
  }

  function showRow(state, delay) {
    const isSame = shown && shown.row === state.question?.row && shown.pool === state.question.pool;
    const isScrolled = scrollY > 0; // asked later, this would lay the page out twice
    shown = state.question;
    element.classList.toggle("ended", !shown);
    if (isSame) question.firstChild.replaceWith(heading(state));
    else if (shown) {
      note = noteField(shown);
      fill(question, heading(state), rowCard(shown), note.element);
      question.dataset.row = shown.row;
      picker.clear();
      if (isScrolled) scrollTo(0, 0);
      announce(`Row ${shown.row}`);
    } else {
      fill(question, ending(state));
      delete question.dataset.row;
      announce(question.querySelector("h3").textContent);
    }
    if (shown) advice.show(shown.row);
    if (!isSame) release(delay);
  }

  async function showOutlook(state) {
    const learned = state.labels - state.audit.answered;
    if (state.audit.size !== null) fill(outlook);
    if (state.audit.size !== null || learned < nextCheck) return;
    nextCheck = Infinity;
    const signs = await get("stopping").catch(() => null);
    nextCheck = signs?.next ?? 0;
    if (!(signs?.checks ?? signs?.finds)?.length) return;
    const [title, text] = stoppingVerdict(signs, state);
    fill(outlook, h("b", title), h("span.muted", text));
  }

  function show(state, { moveOn }, delay = GLANCE_MS) {
    // Only the person moves a row off the screen: they may be about to answer it.
    if (moveOn || (!shown && state.question)) showRow(state, delay);
    picker.show(offeredClasses());
    prompt.textContent = firstHelp(state);
    fill(last, lastAnswer(state));
    undoButton.disabled = !state.last;
    showOutlook(state);
  }

  const actions = { s: () => answer({ label: null }), u: undo, n: () => shown && note.focus() };
  onKeys(element, (key) => actions[key] ?? picker.actionFor(key), signal);
  let drawn = session.state;
  onState((state, cause) => {
    const isNews = ["revision", "end"].some((key) => state[key] !== drawn[key]);
    drawn = state;
    if (cause.moveOn || isNews) show(state, cause);
  }, signal);
  show(session.state, { moveOn: true }, 0);
  refresh({ moveOn: true }).catch(explain);
  return { element, start: () => offeredClasses().length === 0 && picker.focus() };
}
