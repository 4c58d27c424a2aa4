// A notice that figures on the screen were computed from other labels than there are now.

import { button, h } from "../base/dom.js";
import { onState, session } from "../base/session.js";

/** Call `isFor(revision)` with the labels' revision that the figures rest on, or with null for none. */
export function outdatedNotice(text, renewText, renew, signal, onchange = () => {}) {
  const element = h(".notice.outdated", { role: "status", hidden: true }, h("span", h("b", "Out of date. "), text), button(renewText, renew));
  let shown = null;
  const draw = () => {
    element.hidden = shown === null || shown === session.state.labels_revision;
    onchange(!element.hidden);
  };
  onState(draw, signal);
  return {
    element,
    isFor(revision) {
      shown = revision;
      draw();
    },
  };
}
