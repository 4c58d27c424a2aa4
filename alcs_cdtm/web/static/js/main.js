// Starts the page, and shows the screen that the address names.

import { byId, fill } from "./base/dom.js";
import { onKeys } from "./base/keys.js";
import { keepInTouch, refresh, session, undo } from "./base/session.js";
import { failure } from "./base/states.js";
import { openHelp, setUpFrame } from "./frame.js";
import { finishScreen } from "./views/finish.js";
import { labelScreen } from "./views/label.js";
import { progressScreen } from "./views/progress.js";
import { reviewScreen } from "./views/review.js";

const SCREENS = { label: labelScreen, review: reviewScreen, progress: progressScreen, finish: finishScreen };
let leaving = new AbortController();

function showScreen() {
  const [asked, part] = location.hash.slice(1).split("/");
  const name = Object.hasOwn(SCREENS, asked) ? asked : "label";
  leaving.abort();
  leaving = new AbortController();
  document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
  for (const link of byId("screens").children) {
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · ${session.state.name} · alcs-cdtm`;
  }
  const screen = SCREENS[name](leaving.signal, part);
  fill(byId("screen"), screen.element).focus({ preventScroll: true });
  scrollTo(0, 0);
  screen.start?.();
}

function actionFor(command) {
  if (Object.hasOwn(SCREENS, command)) return () => (location.hash = command);
  return { help: openHelp, undo }[command];
}

async function start() {
  try {
    await refresh();
  } catch (error) {
    fill(byId("screen"), failure(error, start));
    return;
  }
  addEventListener("hashchange", showScreen);
  onKeys(document.body, actionFor);
  keepInTouch();
  showScreen();
}

setUpFrame();
start();
