// Single-key shortcuts, which give way to typing, to dialogs and to the browser's own keys.

import { connection } from "./api.js";
import { settings } from "./settings.js";

const TYPED_IN = "input:not([type=radio], [type=checkbox]), textarea, select";

/** `actionFor(key)` returns what the key does, if anything. It applies while `owner` is in front. */
export function onKeys(owner, actionFor, signal) {
  const listener = (event) => {
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing);
    if (!isPlain || !settings.get("keys") || connection.status !== "up") return;
    const front = [...document.querySelectorAll("dialog[open]")].at(-1) ?? null;
    if (!owner.isConnected || owner.closest("dialog") !== front || event.target.matches?.(TYPED_IN)) return;
    // On some keyboards the digits need Shift.
    const digit = !event.shiftKey && /^Digit(\d)$/.exec(event.code)?.[1];
    const action = actionFor(digit || event.key.toLowerCase());
    if (!action) return;
    event.preventDefault();
    if (!event.repeat) action();
  };
  document.addEventListener("keydown", listener, { signal });
}
