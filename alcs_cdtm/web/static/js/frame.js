// What surrounds every screen: the pool's name, the theme, the help, and news of the server.

import { connection } from "./base/api.js";
import { openDialog } from "./base/dialog.js";
import { byId, fill, h } from "./base/dom.js";
import { counted } from "./base/format.js";
import { onState, session } from "./base/session.js";
import { settings } from "./base/settings.js";
import { toast } from "./base/toast.js";

const KEYS = [
  [["1", "…", "9", "0"], "Give the row that class"],
  [["/", "A"], "Find or add a class; then the arrows and Enter"],
  [["S"], "Skip a row that you cannot tell"],
  [["U"], "Undo your last answer"],
  [["N"], "Leave a note"],
  [["L", "R", "P", "F"], "Go to Label, Review, Progress or Finish"],
  [["Esc"], "Leave a field, or close a dialog"],
];

function switchFor(name, text) {
  const onchange = (event) => settings.set(name, event.target.checked);
  return h("label.check", h("input", { type: "checkbox", checked: settings.get(name), onchange }), text);
}

export function openHelp() {
  const line = ([keys, text]) => [h("dt", keys.map((key) => (key === "…" ? key : h("kbd", key)))), h("dd", text)];
  openDialog("Keys and settings", [
    h("dl.keys", KEYS.map(line)),
    switchFor("suggestions", "Show the model’s suggestions"),
    switchFor("keys", "Use single-key shortcuts"),
  ]);
}

function showConnection() {
  const { status } = connection;
  const waits = session.unsaved ? "Your last change is not saved yet: keep this tab open. " : "Every answer so far is saved. ";
  const words = {
    down: [h("b", "The server has stopped. "), waits, "Run the same command again, and this page goes on by itself."],
    refused: [h("b", "The server has a new address. "), "Open the one that the command printed."],
  };
  fill(byId("outage"), words[status] && h("p", words[status]));
  byId("screen").inert = status !== "up";
  if (status === "up") toast("The server is back.");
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
  onState((state) => {
    byId("pool-name").textContent = state.name;
    byId("saved").textContent = `${counted(state.labels, "label")} saved`;
    byId("saved").title = state.label_file;
  });
}
