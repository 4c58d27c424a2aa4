// Short messages that need no answer.

import { byId, h } from "./dom.js";

const MOST = 3;
const LEAST_MS = 3500;
const MS_PER_CHARACTER = 60;

export function toast(text, { isError = false } = {}) {
  const all = byId("toasts");
  const close = h("button.quiet.icon", { type: "button", "aria-label": "Dismiss" }, "×");
  const item = h(isError ? ".toast.error" : ".toast", h("span", text), close);
  close.addEventListener("click", () => item.remove());
  all.append(item);
  if (all.children.length > MOST) all.firstChild.remove();
  setTimeout(() => item.remove(), (LEAST_MS + MS_PER_CHARACTER * text.length) * (isError ? 2 : 1));
}

/** For screen readers only. */
export function announce(text) {
  byId("spoken").textContent = text;
}
