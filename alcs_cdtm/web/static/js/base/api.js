// Requests to the server. One that finds it gone waits until it is back, and is sent again.

import { author } from "./settings.js";

const RETRY_MS = 700;

/** Fires "change" whenever `connection.status` does: "up", "down" or "refused". */
export const connection = Object.assign(new EventTarget(), { status: "up" });
let recovery = null;

export class Refusal extends Error {
  constructor(status, body) {
    super(body.error);
    Object.assign(this, { status, known: body.known });
  }
}

function setStatus(status) {
  if (status === connection.status) return;
  connection.status = status;
  connection.dispatchEvent(new Event("change"));
}

async function waitForServer() {
  for (let status = "down"; status !== "up"; ) {
    setStatus(status);
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    const response = await fetch("static/icon.svg").catch(() => null);
    status = response?.ok ? "up" : response?.status === 403 ? "refused" : "down";
  }
  recovery = null;
  setStatus("up");
}

async function request(path, options) {
  for (;;) {
    const response = await fetch(path, options).catch(() => null);
    const body = await response?.blob().catch(() => null);
    if (body && response.ok) return { body, headers: response.headers };
    if (body && ![403, 503].includes(response.status)) {
      const said = await body.text().then(JSON.parse).catch(() => null);
      throw new Refusal(response.status, said ?? { error: `${response.statusText}.` });
    }
    await (recovery ??= waitForServer());
  }
}

export function address(path, query = {}) {
  const pairs = Object.entries(query).flatMap(([name, value]) => [value].flat().map((one) => [name, one]));
  const given = pairs.filter(([, value]) => value != null && value !== "");
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

const parsed = async ({ body }) => JSON.parse(await body.text());

export const get = (path, query) => request(address(`api/${path}`, query), { headers: { Author: author } }).then(parsed);

export function post(path, data) {
  const headers = { "Content-Type": "application/json", Author: author };
  return request(`api/${path}`, { method: "POST", headers, body: JSON.stringify(data) }).then(parsed);
}

/** Fetches a file whole before the browser saves it, so that a failure can be shown on the page. */
export async function download(kind, query) {
  const { body, headers } = await request(address(`download/${kind}`, query));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(body);
  link.download = decodeURIComponent(headers.get("File-Name"));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return link.download;
}

/** Resolves to the server's reason for refusing an address, or to null if it does not. */
export const causeOfFailure = (path) => request(path).then(() => null, (error) => error.message);
