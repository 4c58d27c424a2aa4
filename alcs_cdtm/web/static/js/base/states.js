// What a part of the page shows while it has nothing else: empty, loading or failed.

import { button, fill, h } from "./dom.js";

export const empty = (title, text, ...actions) =>
  h(".state", h("h3", title), h("p", text), actions.length > 0 && h(".actions", actions));

export const waiting = (text) => h(".state", { role: "status" }, h("span.spinner"), h("p", text));

export const link = (text, href, kind = "") => h(`a.button${kind}`, { href }, text);

export function failure(error, retry) {
  const again = h(".actions", button("Try again", retry));
  return h(".state", { role: "alert" }, h("h3", "That did not work"), h("p", error.message), again);
}

/** Returns a function that fills `place` with what `fetch` brings. Only the latest call counts. */
export function loader(place, waitingText, fetch, render) {
  let latest = 0;
  return async function load() {
    const turn = ++latest;
    if (!place.hasChildNodes()) fill(place, waiting(waitingText));
    place.setAttribute("aria-busy", "true");
    const [data, error] = await fetch().then((found) => [found], (thrown) => [null, thrown]);
    if (turn !== latest) return;
    place.removeAttribute("aria-busy");
    fill(place, error ? failure(error, load) : render(data));
  };
}
