// The keyboard. Letters only ever type. A command is a digit, a sign, an arrow or a combination,
// and none of them works in a field or just after typing.

import { connection } from "./api.js";
import { settings } from "./settings.js";
import { toast } from "./toast.js";

const FIELDS = "input:not([type=radio], [type=checkbox]), textarea, select";
const WITH_ALT = { n: "note", l: "label", r: "review", p: "progress", f: "finish" };
const PLAIN = { ArrowRight: "skip", "/": "find", "?": "help" };
const CHANGING_LABELS = /^(\d|skip|undo)$/;
const TYPING_PAUSE_MS = 1000; // a digit that comes sooner after a letter belongs to the same words

const isApple = /Mac|iPhone|iPad/.test(navigator.platform);

/** How each command is written on the page, and for screen readers. */
export const SHORTCUTS = {
  skip: ["→", "ArrowRight"],
  undo: isApple ? ["⌘Z", "Meta+Z"] : ["Ctrl+Z", "Control+Z"],
  note: [isApple ? "⌥N" : "Alt+N", "Alt+N"],
};

const listeners = new Set();
let lastTyped = -Infinity;

/**
 * `actionFor(command)` returns what a command does, if anything, while `owner` is in front. A command
 * is a digit, one of the names above, "undo", or "type" for a character that has no field to go to.
 */
export function onKeys(owner, actionFor, signal) {
  const listener = { owner, actionFor };
  listeners.add(listener);
  signal?.addEventListener("abort", () => listeners.delete(listener));
}

function actionOf(command) {
  const front = [...document.querySelectorAll("dialog[open]")].at(-1) ?? null;
  const inFront = [...listeners].filter(({ owner }) => owner.isConnected && owner.closest("dialog") === front);
  return inFront.map(({ actionFor }) => actionFor(command)).find(Boolean);
}

function isCharacter(event) {
  const isCombination = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  return !isCombination && ([...event.key].length === 1 || ["Dead", "Process"].includes(event.key));
}

/** The Latin letter of a key, also where Option or the layout makes another character of it. */
const letterOf = ({ key, code }) => (/^[a-z]$/i.test(key) ? key : code.replace("Key", "")).toLowerCase();

function commandOf(event) {
  const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
  if (event.getModifierState("AltGraph") && isCharacter(event) && !isApple) return null;
  if (ctrlKey || metaKey) return !altKey && !shiftKey && letterOf(event) === "z" ? "undo" : null;
  if (altKey) return WITH_ALT[letterOf(event)];
  if (performance.now() - lastTyped < TYPING_PAUSE_MS) return null;
  if (key === "ArrowRight" && shiftKey) return null; // which selects text
  return /^\d$/.test(key) ? key : PLAIN[key];
}

function dispatch(event) {
  if (!event.key || !settings.get("keys")) return;
  if (["Enter", "Escape"].includes(event.key)) lastTyped = -Infinity;
  const isInField = event.isComposing || event.target.matches?.(FIELDS);
  const command = !isInField && commandOf(event);
  const action = command && actionOf(command);
  if (action) {
    event.preventDefault();
    if (event.repeat) return;
    if (connection.status === "up" || !CHANGING_LABELS.test(command)) action();
    else toast(`The server has stopped, so nothing was ${command === "undo" ? "undone" : "saved"}.`, { isError: true });
  } else if (isCharacter(event) && (isInField || event.key !== " ")) {
    lastTyped = performance.now();
    if (!isInField) actionOf("type")?.(); // it moves the focus, and the character follows
  }
}

document.addEventListener("keydown", dispatch);
document.addEventListener("pointerdown", () => (lastTyped = -Infinity));
