// What surrounds every screen: the pool's name, the theme, the help, and news of the server.

import { connection } from "./base/api.js";
import { openDialog } from "./base/dialog.js";
import { byId, fill, h } from "./base/dom.js";
import { counted } from "./base/format.js";
import { SHORTCUTS } from "./base/keys.js";
import { onState, session } from "./base/session.js";
import { settings } from "./base/settings.js";
import { toast } from "./base/toast.js";

const KEYS = [
  [["1", "…", "9", "0"], "Give the row that class"],
  [["a", "…", "z"], "Type to find or add a class; then the arrows and Enter"],
  [["/"], "Go to that field, to type a name that begins with a digit"],
  [[SHORTCUTS.skip[0]], "Skip a row that you cannot tell"],
  [[SHORTCUTS.undo[0]], "Undo your last answer, correction or renaming"],
  [[SHORTCUTS.note[0]], "Leave a note"],
  [["Alt+L", "R", "P", "F"], "Go to Label, Review, Progress or Finish"],
  [["Esc"], "Leave a field, or close a dialog"],
];
const CHANGES = { answer: "answer", correct: "correction", undo: "undo", note: "note", rename: "renaming" };

function switchFor(name, text) {
  const onchange = (event) => settings.set(name, event.target.checked);
  return h("label.check", h("input", { type: "checkbox", checked: settings.get(name), onchange }), text);
}

export function openHelp() {
  const line = ([keys, text]) => [h("dt", keys.map((key) => (key === "…" ? key : h("kbd", key)))), h("dd", text)];
  openDialog("Keys and settings", [
    h("dl.keys", KEYS.map(line)),
    switchFor("suggestions", "Show the model’s suggestions"),
    switchFor("keys", "Use these keys"),
  ]);
}

function showConnection() {
  const { status } = connection;
  const unsaved = session.unsaved.map(({ name }) => CHANGES[name] ?? "change");
  const waits = unsaved.length === 0 ? "Every answer so far is saved. "
    : `Your ${unsaved.length > 1 ? `${unsaved.length} last changes are` : `${unsaved[0]} is`} not saved yet: keep this tab open. `;
  const words = {
    down: [h("b", "The server has stopped. "), waits, "Run the same command again, and this page goes on by itself."],
    refused: [h("b", "The server has a new address. "), unsaved.length > 0 && "Your last change is not saved. ", "Open the one that the command printed."],
  };
  fill(byId("outage"), words[status] && h("p", words[status]));
  byId("screen").inert = status !== "up";
}

function applyTheme() {
  document.documentElement.style.colorScheme = settings.get("theme") ?? "";
}

function switchTheme() {
  const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  settings.set("theme", settings.get("theme") && settings.get("theme") !== usual ? null : usual === "dark" ? "light" : "dark");
}

export function setUpFrame() {
  applyTheme();
  settings.addEventListener("change", applyTheme);
  byId("theme").addEventListener("click", switchTheme);
  byId("help").addEventListener("click", openHelp);
  connection.addEventListener("change", showConnection);
  connection.addEventListener("change", () => connection.status === "up" && toast("The server is back."));
  session.addEventListener("unsaved", () => connection.status === "up" || showConnection());
  onState((state) => {
    byId("pool-name").textContent = state.name;
    byId("saved").textContent = `${counted(state.labels, "label")} saved`;
    byId("saved").title = state.label_file;
  });
}
