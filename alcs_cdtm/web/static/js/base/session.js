// The server's last word on the session, and the one way to change it.

import { connection, get, post } from "./api.js";
import { author, randomId } from "./settings.js";
import { toast } from "./toast.js";

const POLL_MS = 2500;

/**
 * Fires "state", whose `detail.moveOn` says that the person expects the next row; and "unsaved"
 * whenever that list of changes does.
 */
export const session = Object.assign(new EventTarget(), { state: null, unsaved: [] });
let queue = Promise.resolve();
let changesBegun = 0;
let changesFailed = 0;

function take(state, moveOn) {
  session.state = state;
  session.dispatchEvent(new CustomEvent("state", { detail: { moveOn } }));
}

export function onState(listener, signal) {
  session.addEventListener("state", (event) => listener(session.state, event.detail), { signal });
}

/** Calls `listener` whenever what `pick` takes from the state has changed. */
export function onChangeOf(pick, listener, signal) {
  let seen = JSON.stringify(pick(session.state));
  onState((state) => {
    const before = seen;
    seen = JSON.stringify(pick(state));
    if (seen !== before) listener(state);
  }, signal);
}

export const classNames = ({ classes }) => classes.map(({ name }) => name);

export async function refresh({ moveOn = false } = {}) {
  const begun = changesBegun;
  const wasIdle = session.unsaved.length === 0;
  const state = await get("state");
  state.notes.forEach((note) => toast(note));
  // A change that was under way meanwhile brings a newer state.
  if (wasIdle && begun === changesBegun) take(state, moveOn);
}

function setUnsaved(changes) {
  session.unsaved = changes;
  session.dispatchEvent(new Event("unsaved"));
}

/** Changes reach the server one at a time, in the order they were made. `dataNow` is called in turn. */
function enqueue(name, dataNow, moveOn) {
  const own = { name, moveOn };
  const { pool } = session.state;
  const save = async () => {
    try {
      const state = await post(name, { pool, act: `${author}/${randomId()}`, ...dataNow() });
      state.notes.forEach((note) => toast(note));
      if (state.warning) toast(state.warning, { isError: true });
      take(state, moveOn);
      return state;
    } catch (error) {
      changesFailed += 1;
      throw error;
    } finally {
      setUnsaved(session.unsaved.filter((each) => each !== own));
    }
  };
  const saved = queue.then(save);
  queue = saved.catch(() => {});
  changesBegun += 1;
  setUnsaved([...session.unsaved, own]);
  return saved;
}

/** Resolves once the change is on the disk. */
export const change = (name, data, { moveOn = true } = {}) => enqueue(name, () => data, moveOn);

/** Takes back what is this tab's last act once the changes before it are saved, and names it. */
export function undo() {
  const failedBefore = changesFailed;
  let act = null;
  const dataNow = () => {
    // It was meant for the change that failed, and not for the act before that.
    if (changesFailed !== failedBefore) throw new Error("Nothing more was undone, as the step before failed.");
    act = session.state.last;
    if (!act) throw new Error("There is nothing of yours to undo.");
    return { undoes: act.id };
  };
  return enqueue("undo", dataNow, true).then(() => toast(`Took back ${act.words}.`), explain);
}

/** Shows why a change failed. If the page was out of date, it catches up. */
export async function explain(error) {
  toast(error.message, { isError: true });
  if (error.status === 409) await queue.then(() => refresh({ moveOn: true })).catch(() => {});
}

export function keepInTouch() {
  const quietly = (options) => refresh(options).catch(() => {});
  const poll = async () => {
    if (!document.hidden && session.unsaved.length === 0) await quietly();
    setTimeout(poll, POLL_MS);
  };
  setTimeout(poll, POLL_MS);
  document.addEventListener("visibilitychange", () => document.hidden || quietly({ moveOn: true }));
  addEventListener("focus", () => quietly());
  connection.addEventListener("change", () => {
    // A new server knows the audit's rows, but not that we were in the middle of them.
    const size = session.state?.audit.size;
    if (connection.status === "up" && size) change("audit", { size }).catch(explain);
  });
  addEventListener("beforeunload", (event) => {
    if (session.unsaved.length > 0 && connection.status !== "up") event.preventDefault();
  });
}
