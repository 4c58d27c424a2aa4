// Modal dialogs. The browser traps the focus, closes them on Escape and gives the focus back.

import { button, h } from "./dom.js";

export function openDialog(title, body, kind = "") {
  const close = h("button.quiet.icon", { type: "button", "aria-label": "Close" }, "×");
  const dialog = h(`dialog${kind}`, { "aria-label": title, tabindex: -1 }, h("header", h("h2", title), close), body);
  close.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  dialog.focus(); // on no button, which a repeated Enter would press
  return dialog;
}

/** Resolves to the value of the chosen pair of a value and its text, or to null. */
export function ask(title, text, choices) {
  return new Promise((resolve) => {
    const offer = ([value, words]) =>
      button(words, () => {
        resolve(value);
        dialog.close();
      });
    const dialog = openDialog(title, [h("p", text), h(".actions", choices.map(offer))]);
    dialog.addEventListener("close", () => resolve(null));
  });
}
