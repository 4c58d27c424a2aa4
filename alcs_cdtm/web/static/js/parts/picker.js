// Choosing a class: by its key, by a click, or by typing to find or add one. None is preselected.

import { ask } from "../base/dialog.js";
import { fill, h, theirs } from "../base/dom.js";
import { number, plain } from "../base/format.js";
import { change } from "../base/session.js";
import { className } from "./classes.js";
import { actButton } from "./commands.js";

export const MANY = 10; // classes; past these, some have no key
const NONE = -1;
const folded = (text) => plain(text).replace(/[_\s]+/g, " ");
const [SAME, SAME_BUT_FOR_FORM, BY_KEY, BY_START, BY_WORDS, WITHIN, NO_MATCH] = [0, 1, 2, 3, 4, 5, 6];

function rankOf({ name, key }, typed, needsEnter) {
  const [own, wanted] = [folded(name), folded(typed)];
  if (name === typed) return SAME;
  if (own === wanted) return SAME_BUT_FOR_FORM;
  if (key === typed && needsEnter(key)) return BY_KEY;
  if (own.startsWith(wanted)) return BY_START;
  const words = wanted.split(" ");
  if (words.every((word) => ` ${own.replace(/[-/.]/g, " ")}`.includes(` ${word}`))) return BY_WORDS;
  return words.every((word) => own.includes(word)) ? WITHIN : NO_MATCH;
}

/**
 * `save({label, new})` is called with each choice while `isReady()`. It resolves to null if the choice
 * was called off, and what it throws is shown beside the field.
 */
export function classPicker({ save, isReady, holdsFocus = false }) {
  const input = h("input", { type: "text", autocomplete: "off", spellcheck: "false", maxlength: 200, dir: "auto" });
  const list = h(".choices", { role: "group", "aria-label": "Classes" });
  const more = h("p.muted.small.more", { hidden: true });
  const message = h("p.small.message", { role: "alert" });
  const spoken = h("p.unseen", { "aria-live": "polite" });
  const field = h(".entry", h(".finder", input, h("kbd", { "aria-hidden": "true" }, "/")), message);
  const element = h(".picker", more, list, field, spoken);
  let classes = [];
  let offered = [];
  let movedTo = null; // the offer that the arrows went to
  let active = NONE; // the offer that Enter takes

  const focus = () => input.focus({ preventScroll: true });

  function say(text, isProblem = false) {
    message.textContent = text;
    message.classList.toggle("problem", isProblem);
  }

  function setText(text) {
    [input.value, movedTo] = [text, null];
    draw();
  }

  async function choose(answer) {
    const typed = input.value;
    if (!isReady()) {
      if (typed) say("Not taken, as the row was not on the screen yet. Look at it, and press Enter.");
      return;
    }
    say("");
    if (typed) setText("");
    input.blur();
    const outcome = await save(answer).catch((error) => {
      say(error.message, true);
      return null;
    });
    if (outcome !== null) return;
    if (!input.value) setText(typed);
    if (typed || holdsFocus) focus();
  }

  /** A digit may be typing if the field has the focus, or if it begins a longer name. */
  const needsEnter = (key) => holdsFocus || classes.some(({ name }) => name !== key && name.startsWith(key));

  function offerButton({ label, key, count, new: isNew }) {
    const withEnter = Boolean(key) && needsEnter(key);
    const attributes = { "aria-keyshortcuts": key || null, "data-label": label, title: withEnter && `${key}, then Enter` };
    const written = h("kbd", { "aria-hidden": "true" }, isNew ? "+" : key, withEnter && "↵");
    const content = isNew ? h("span", "Add “", theirs(label), "” as a new class")
      : [className(label), h("span.count", { "aria-hidden": "true" }, number(count))];
    return actButton(".choice", () => choose({ label, new: isNew }), attributes, written, content);
  }

  function findOffers(typed) {
    const keyless = classes.filter(({ key }) => !key).sort((a, b) => a.name.localeCompare(b.name));
    const all = [...classes.filter(({ key }) => key), ...keyless];
    const ranked = all.map((each) => ({ ...each, label: each.name, rank: typed ? rankOf(each, typed, needsEnter) : SAME }));
    offered = ranked.filter(({ rank }) => rank !== NO_MATCH).sort((a, b) => a.rank - b.rank);
    // "normal" must never become "abnormal" unasked, nor "spam" "not spam" among few classes.
    const isFound = offered[0]?.rank <= (classes.length > MANY ? BY_WORDS : BY_START);
    if (typed && offered[0]?.rank !== SAME) offered.push({ label: typed, new: "typed" });
    const usual = isFound || classes.length === 0 ? 0 : NONE;
    active = typed ? Math.min(movedTo ?? usual, offered.length - 1) : NONE;
  }

  function draw() {
    const typed = input.value.trim();
    findOffers(typed);
    const focused = list.contains(document.activeElement) && document.activeElement.dataset.label;
    const buttons = offered.map(offerButton);
    fill(list, buttons);
    buttons.find((each) => each.dataset.label === focused)?.focus({ preventScroll: true });
    if (active !== NONE) {
      buttons[active].classList.add("active");
      // Only the list may scroll: scrollIntoView would also move the row out of sight.
      list.scrollTop = buttons[active].offsetTop - (list.clientHeight - buttons[active].offsetHeight) / 2;
    }
    spoken.textContent = active === NONE ? "" : `Enter: ${offered[active].new ? "add " : ""}${offered[active].label}`;
    requestAnimationFrame(hintAtHidden);
  }

  function hintAtHidden() {
    more.hidden = list.scrollHeight <= list.clientHeight + 1;
    more.textContent = `${number(offered.filter((each) => !each.new).length)} to choose from. Scroll the list, or type.`;
  }

  function onEnter() {
    if (active !== NONE) return choose({ label: offered[active].label, new: offered[active].new });
    movedTo = offered.length - 1;
    draw();
    say("No class begins so. Press Enter again to add one.");
  }

  input.addEventListener("input", () => {
    say("");
    setText(input.value);
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const hasText = input.value.trim() !== "";
    if (event.isComposing) return;
    if (event.key === "Escape" && (input.value || !holdsFocus)) {
      say("");
      setText("");
      if (!holdsFocus) input.blur();
    } else if (event.key === "Enter" && hasText) {
      if (!event.repeat) onEnter();
    } else if (step && hasText) {
      movedTo = (Math.max(active + step, -1) + offered.length) % offered.length;
      draw();
    } else return;
    event.preventDefault();
  });
  list.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
  new ResizeObserver(() => requestAnimationFrame(hintAtHidden)).observe(list);

  return {
    element,
    choose,
    focus,
    show(latest) {
      if (JSON.stringify(latest.map(({ name }) => name)) !== JSON.stringify(classes.map(({ name }) => name))) movedTo = null;
      classes = latest;
      const purpose = classes.length ? "Find or add a class" : "Name this row’s class";
      Object.assign(input, { placeholder: purpose, ariaLabel: purpose });
      element.classList.toggle("many", classes.length > MANY);
      draw();
    },
    actionFor(command) {
      if (command === "find" || command === "type") return focus;
      if (command === "skip") return () => choose({ label: null });
      const keyed = classes.find(({ key }) => key === command);
      return keyed && !needsEnter(command) && (() => choose({ label: keyed.name }));
    },
  };
}

/** Saves a choice, asking first if a new class may be a slip. Resolves to null if that is called off. */
export async function saveChoice(name, data) {
  try {
    return await change(name, data);
  } catch (error) {
    if (!error.known) throw error;
    const meant = await ask(
      "Is this a new class?",
      ["“", theirs(data.label), "” resembles the class “", theirs(error.known), "”."],
      [
        [{ label: error.known, new: null }, `Use “${error.known}”`],
        [{ new: "confirmed" }, `Add “${data.label}”`],
      ],
    );
    return meant && change(name, { ...data, ...meant });
  }
}
