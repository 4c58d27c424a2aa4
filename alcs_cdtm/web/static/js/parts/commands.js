// Buttons that change a label. None keeps the focus, or Space would press it again instead of scrolling.

import { h } from "../base/dom.js";
import { SHORTCUTS } from "../base/keys.js";
import { onState, session, undo } from "../base/session.js";

/** The second click of a double click is dropped, as it would fall on the next row, unless it `repeats`. */
export function actButton(selector, act, { repeats = false, ...attributes }, ...content) {
  const onclick = (event) => {
    event.currentTarget.blur();
    if (repeats || event.detail <= 1) act();
  };
  const onmousedown = (event) => event.preventDefault();
  return h(`button${selector}`, { type: "button", onclick, onmousedown, ...attributes }, content);
}

function commandButton(command, text, act, attributes = {}) {
  const [written, spoken] = SHORTCUTS[command];
  return actButton("", act, { "aria-keyshortcuts": spoken, ...attributes }, h("kbd", { "aria-hidden": "true" }, written), text);
}

export const skipButton = (skip) => commandButton("skip", "Skip", skip);

export function undoButton(signal) {
  const element = commandButton("undo", "Undo", undo, { repeats: true });
  const draw = ({ last }) => Object.assign(element, { disabled: !last, title: last ? `Take back ${last.words}` : "" });
  onState(draw, signal);
  return draw(session.state);
}
