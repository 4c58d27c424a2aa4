// Choosing a class: by its key, by a click, or by typing to find or add one. None is preselected.

import { ask } from "../base/dialog.js";
import { fill, h, theirs } from "../base/dom.js";
import { number } from "../base/format.js";
import { change } from "../base/session.js";
import { className, keysOf } from "./classes.js";

export const MANY = 10; // classes; past these, some have no key
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/[_\s]+/g, " ");

/** The classes that hold every typed word: an exact match first, then those that start so. */
function matching(names, typed) {
  const wanted = folded(typed);
  const rank = (name) => (name === typed ? 0 : folded(name) === wanted ? 1 : folded(name).startsWith(wanted) ? 2 : 3);
  const fits = (name) => wanted.split(" ").every((word) => folded(name).includes(word));
  return names.filter(fits).sort((a, b) => rank(a) - rank(b));
}

/** `choose({label, new})` is called with each choice. */
export function classPicker(choose) {
  const input = h("input", { type: "text", autocomplete: "off", spellcheck: "false", maxlength: 200, dir: "auto" });
  const list = h(".choices", { role: "group", "aria-label": "Classes" });
  const hint = h("p.unseen", { "aria-live": "polite" });
  const element = h(".picker", list, h(".finder", input, h("kbd", { "aria-hidden": "true" }, "/")), hint);
  let classes = [];
  let keys = new Map();
  let offered = [];
  let active = 0;

  function choice(answer, ...content) {
    // The second click of a double click would fall on the next row.
    const onclick = (event) => event.detail > 1 || choose(answer);
    const key = keys.get(answer.label);
    return h("button.choice", { type: "button", onclick, "aria-keyshortcuts": key, "data-label": answer.label },
      h("kbd", { "aria-hidden": "true" }, answer.new ? "+" : key), content);
  }

  function draw() {
    const typed = input.value.trim();
    const counts = new Map(classes.map(({ name, count }) => [name, count]));
    const keyless = [...counts.keys()].filter((name) => !keys.get(name)).sort((a, b) => a.localeCompare(b));
    const all = [...[...counts.keys()].filter((name) => keys.get(name)), ...keyless];
    const names = typed ? matching(all, typed) : all;
    offered = names.map((label) => ({ label }));
    if (typed && !counts.has(typed)) {
      // While every class has a key, typing means adding: "spam" must not become "not spam".
      const isSearch = classes.length > MANY || names.some((name) => folded(name) === folded(typed));
      offered.splice(isSearch ? offered.length : 0, 0, { label: typed, new: "typed" });
    }
    active = Math.min(active, Math.max(offered.length - 1, 0));
    const focused = list.contains(document.activeElement) && document.activeElement.dataset.label;
    const buttons = offered.map((answer) =>
      answer.new
        ? choice(answer, h("span", "Add “", theirs(typed), "” as a new class"))
        : choice(answer, className(answer.label), h("span.count", { "aria-hidden": "true" }, number(counts.get(answer.label)))));
    fill(list, buttons);
    buttons.find((each) => each.dataset.label === focused)?.focus({ preventScroll: true });
    if (typed) buttons[active]?.classList.add("active");
    if (typed) buttons[active]?.scrollIntoView({ block: "nearest" });
    hint.textContent = typed ? `Enter: ${offered[active].new ? "add " : ""}${offered[active].label}` : "";
  }

  function clear() {
    input.value = "";
    input.blur();
    draw();
  }

  input.addEventListener("input", () => {
    active = 0;
    draw();
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const hasText = input.value.trim() !== "";
    if (event.isComposing) return;
    if (event.key === "Escape") clear();
    else if (event.key === "Enter" && hasText) event.repeat || choose(offered[active]);
    else if (step && hasText) {
      active = (active + step + offered.length) % offered.length;
      draw();
    } else return;
    event.preventDefault();
  });
  list.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());

  return {
    element,
    clear: () => (input.value || document.activeElement === input) && clear(),
    focus: () => input.focus(),
    show(latest) {
      classes = latest;
      keys = keysOf(classes.map(({ name }) => name));
      const purpose = classes.length ? "Find or add a class" : "Name this row’s class";
      Object.assign(input, { placeholder: purpose, ariaLabel: purpose });
      element.classList.toggle("many", classes.length > MANY);
      draw();
    },
    actionFor(key) {
      if (key === "/" || key === "a") return () => input.focus();
      const label = [...keys].find(([, own]) => own === key)?.[0];
      return label !== undefined && (() => choose({ label }));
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
