// The server's last word on the session, and the one way to change it.

import { connection, get, post } from "./api.js";
import { toast } from "./toast.js";

const POLL_MS = 2500;

/** Fires "state". Its `detail.moveOn` says that the person expects the next row. */
export const session = Object.assign(new EventTarget(), { state: null, unsaved: 0 });
let queue = Promise.resolve();
let changesBegun = 0;

function take(state, moveOn) {
  session.state = state;
  session.dispatchEvent(new CustomEvent("state", { detail: { moveOn } }));
}

export function onState(listener, signal) {
  session.addEventListener("state", (event) => listener(session.state, event.detail), { signal });
}

export async function refresh({ moveOn = false } = {}) {
  const begun = changesBegun;
  const state = await get("state");
  state.notes.forEach((note) => toast(note));
  // A change that began meanwhile brings a newer state.
  if (begun === changesBegun && !session.unsaved) take(state, moveOn);
}

/** Resolves once the change is on the disk. Changes reach the server in the order they were made. */
export function change(name, data, { moveOn = true } = {}) {
  const sent = { pool: session.state.pool, ...data };
  changesBegun += 1;
  session.unsaved += 1;
  const saved = queue.then(() => post(name, sent)).finally(() => (session.unsaved -= 1));
  queue = saved.catch(() => {});
  return saved.then((state) => {
    state.notes.forEach((note) => toast(note));
    take(state, moveOn);
    return state;
  });
}

/** Shows why a change failed. If the page was out of date, it catches up. */
export async function explain(error) {
  toast(error.message, { isError: true });
  if (error.status === 409) await refresh({ moveOn: true }).catch(() => {});
}

export function keepInTouch() {
  const quietly = (options) => refresh(options).catch(() => {});
  const poll = async () => {
    if (!document.hidden && !session.unsaved) await quietly();
    setTimeout(poll, POLL_MS);
  };
  setTimeout(poll, POLL_MS);
  document.addEventListener("visibilitychange", () => document.hidden || quietly({ moveOn: true }));
  connection.addEventListener("change", () => {
    // A new server knows the audit's rows, but not that we were in the middle of them.
    const size = session.state?.audit.size;
    if (connection.status === "up" && size) change("audit", { size }).catch(explain);
  });
  addEventListener("beforeunload", (event) => {
    if (session.unsaved && connection.status !== "up") event.preventDefault();
  });
}
