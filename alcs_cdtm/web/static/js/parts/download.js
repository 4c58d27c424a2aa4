// A button that fetches one file.

import { download } from "../base/api.js";
import { h, svg } from "../base/dom.js";
import { explain } from "../base/session.js";
import { toast } from "../base/toast.js";

/** `query` is called on each click. */
export function downloadButton(kind, [title, about], isMain, query = () => ({})) {
  const remark = h("span.small", about);
  async function onclick() {
    if (element.ariaBusy) return;
    [element.ariaBusy, remark.textContent] = ["true", "Preparing the file…"];
    await download(kind, query()).then((name) => toast(`Downloaded ${name}.`), explain);
    [element.ariaBusy, remark.textContent] = [null, about];
  }
  const arrow = svg("svg", { viewBox: "0 0 20 20", "aria-hidden": "true" }, svg("path", { d: "M10 3v10m-4-4l4 4 4-4M4 16.5h12" }));
  const attributes = { type: "button", onclick, "aria-label": `Download the ${title.toLowerCase()}` };
  const element = h(isMain ? "button.download.primary" : "button.download", attributes, arrow, h("b", title), remark);
  return element;
}
