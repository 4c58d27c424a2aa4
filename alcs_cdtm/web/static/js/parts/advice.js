// The model's suggestion, and why the row is worth a label. It never selects anything.

import { get } from "../base/api.js";
import { button, fill, h, theirs } from "../base/dom.js";
import { percent } from "../base/format.js";
import { session } from "../base/session.js";
import { settings } from "../base/settings.js";
import { className, colourOf } from "./classes.js";
import { actButton } from "./commands.js";
import { MANY } from "./picker.js";

/** The reason is worded from the bars beside it. While they are hidden, it names no class. */
function reasonInWords({ reason, method, suggestions }) {
  const { classes, expected } = session.state;
  const isShown = settings.get("suggestions");
  const withBar = (name) => [h("b", theirs(name)), ` (${percent(suggestions.find(({ label }) => label === name).probability)})`];
  const [first, second] = (reason.classes ?? []).map(withBar);
  if (method === "Random") return "It was drawn at random.";
  switch (reason.kind) {
    case "first":
      return `Nothing is labelled yet, so this is the row that the method ${method} starts from.`;
    case "far":
      return [
        `It is less like your labelled rows than ${percent(Math.min(reason.share, 0.99))} of the pool, so `,
        classes.filter(({ count }) => count > 0).length < expected ? "it may be of a class not yet found." : "the model has little to go by.",
      ];
    case "border":
      return isShown ? ["The model is torn between ", first, " and ", second, "."] : "The model is torn between two classes.";
    case "rare":
      if (!isShown) return "The model finds a less common class likelier here than in most rows.";
      return ["The model leans to ", first, ", but finds ", second, " likelier here than in the pool as a whole."];
    case "leaning":
      return [isShown ? ["The model leans to ", first, ". "] : "", "Your label checks the model on rows like this one."];
    case "sought":
      return ["It comes next in the search for ", isShown ? first : h("b", theirs(reason.classes[0])), "."];
    case "unsure":
      return "The model cannot place it: no class is likely.";
    default:
      return "It stands for similar rows that your labels say little about so far.";
  }
}

function suggestion({ label, probability }, choose) {
  const bar = h(`span.fill${colourOf(label)}`, { style: { width: `${100 * probability}%` } });
  // Among many classes it would take a search to find the suggested one.
  const isButton = session.state.classes.length > MANY;
  const name = isButton ? actButton("", () => choose({ label }), {}, className(label)) : className(label);
  return h("li", name, h("span.track", bar), h("span.figure", percent(probability)));
}

function content(advice, choose) {
  if (advice.reason.kind === "audit") {
    return [h("h2", "Why this row"), h("p", "It was drawn for the audit. The model’s suggestion is hidden, so that it cannot sway you.")];
  }
  const isShown = settings.get("suggestions");
  const toggle = button(isShown ? "Hide" : "Show", () => settings.set("suggestions", !isShown), ".quiet.small");
  toggle.ariaLabel = `${toggle.textContent} the model’s suggestions`;
  const lacking = session.state.trained_classes.length < 2 ? "Nothing yet: it needs two classes." : "Nothing yet: it is learning the new class.";
  return [
    h(".heading", h("h2", "The model suggests"), toggle),
    !isShown ? h("p.muted", "Hidden, so that it cannot sway you.")
      : advice.suggestions.length ? h("ul.bars.suggestions", advice.suggestions.map((each) => suggestion(each, choose)))
      : h("p.muted", lacking),
    h("h2", "Why this row"),
    h("p", reasonInWords(advice)),
  ];
}

export function advicePanel(choose, signal) {
  const element = h("section.panel.advice", { "aria-label": "Advice" });
  let shown = null;
  let shownRow = null;
  let turn = 0;
  const redraw = () => {
    const hadFocus = element.querySelector(".heading")?.contains(document.activeElement);
    if (shown) fill(element, content(shown, choose));
    if (hadFocus) element.querySelector("button")?.focus();
  };
  settings.addEventListener("change", redraw, { signal });
  return {
    element,
    async show(row) {
      const own = ++turn;
      if (row !== shownRow) element.setAttribute("aria-busy", "true"); // which blanks the last row's advice
      shownRow = row;
      const advice = await get(`rows/${row}/advice`).catch(() => null);
      if (own !== turn) return;
      shown = advice;
      element.removeAttribute("aria-busy");
      if (advice) redraw();
      else fill(element, h("p.muted", "The model has no advice on this row. You can label it all the same."));
    },
  };
}
