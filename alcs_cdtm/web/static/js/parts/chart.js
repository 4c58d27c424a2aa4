// Line charts, drawn at the width that they get so that their text keeps its size.

import { fill, h, svg } from "../base/dom.js";

const MARGIN = { left: 44, right: 14, top: 24, bottom: 40 };

/** `draw(width, height)` returns the content, and is called again when the width changes. */
export function responsive(description, heightFor, draw) {
  const element = h(".chart");
  let drawnAt = 0;
  new ResizeObserver(() => {
    const width = element.clientWidth;
    if (!width || width === drawnAt) return;
    drawnAt = width;
    const height = heightFor(width);
    // Drawing changes the height, which an observer must not do while it is being told.
    requestAnimationFrame(() =>
      fill(element, svg("svg", { width, height, role: "img", "aria-label": description }, draw(width, height))));
  }).observe(element);
  return element;
}

/** Round values from 0 to at least `most`, no closer than `least`. */
export function ticks(most, least = 0) {
  const power = 10 ** Math.floor(Math.log10(most / 4));
  const step = Math.max([1, 2, 5, 10].map((factor) => factor * power).find((size) => most / size <= 5), least);
  return Array.from({ length: Math.ceil(most / step - 1e-9) + 1 }, (_, place) => place * step);
}

/** Each axis has a title, ticks and a format. `draw(x, y)` gets the functions that place a value. */
export function chart(description, across, up, draw, height = 220) {
  return responsive(description, () => height, (width) => {
    const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
    const x = (value) => MARGIN.left + ((right - MARGIN.left) * value) / across.ticks.at(-1);
    const y = (value) => bottom - ((bottom - MARGIN.top) * value) / up.ticks.at(-1);
    const text = (words, left, top, anchor) => svg("text", { x: left, y: top, "text-anchor": anchor }, words);
    return [
      up.ticks.map((tick) => [
        svg("path.rule", { d: `M${MARGIN.left} ${y(tick)}H${right}` }),
        text(up.format(tick), MARGIN.left - 8, y(tick) + 4, "end"),
      ]),
      across.ticks.map((tick) => text(across.format(tick), Math.min(x(tick), width - 17), bottom + 18, "middle")),
      text(across.title, (MARGIN.left + right) / 2, height - 4, "middle"),
      text(up.title, 0, 10, "start"),
      draw(x, y),
    ];
  });
}

export const line = (points, kind = "") => svg(`path.line${kind}`, { d: `M${points.join("L")}` });

export const dot = ([cx, cy], title, kind = "", r = 3.5) => svg(`circle.dot${kind}`, { cx, cy, r }, svg("title", title));
