// How a class is told from the others: by a shape as well as a colour.

import { fill, h, svg, theirs } from "../base/dom.js";
import { classNames, onChangeOf, session } from "../base/session.js";

const COLOURS = 8;
const SHAPES = [
  "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
  "M0-5.5L5.5 4.5H-5.5z",
  "M-4-4h8v8h-8z",
  "M0-5.7L5.7 0L0 5.7L-5.7 0z",
  "M0 5.5L5.5-4.5H-5.5z",
  "M-1.8-5.4h3.6v3.6h3.6v3.6h-3.6v3.6h-3.6v-3.6h-3.6v-3.6h3.6z",
  "M0-6L1.8-2L6-1.7L2.8 1.2L3.8 5.4L0 3.1L-3.8 5.4L-2.8 1.2L-6-1.7L-1.8-2z",
];

const placeOf = (name) => session.state.classes.find((each) => each.name === name)?.place ?? 0;

export const colourOf = (name) => `.colour-${placeOf(name) % COLOURS}`;

export const shape = (name, attributes = {}, ...children) =>
  svg(`path.shape${colourOf(name)}`, { d: SHAPES[placeOf(name) % SHAPES.length], ...attributes }, children);

export const mark = (name) => svg("svg.mark", { viewBox: "-6 -6 12 12", "aria-hidden": "true" }, shape(name));

/** A name such as card_payment_fee breaks after an underscore, not within a word. */
const breakable = (name) => name.split(/(?<=_)/).map((part, place) => [place > 0 && h("wbr"), part]);

export const className = (name) => h("span.class-name", mark(name), theirs(breakable(name)));

/** A list of the classes under the entry `none`. Its choice follows a class that is renamed. */
export function classChooser(none, chosen, onchange, signal, namesIn = classNames) {
  const element = h("select", { onchange });
  const draw = (state, isChosen) => fill(element, h("option", { value: "" }, none),
    namesIn(state).map((name) => h("option", { value: name, "data-place": placeOf(name), selected: isChosen(name) }, name)));
  onChangeOf(namesIn, (state) => {
    const [before, place] = [element.value, Number(element.selectedOptions[0].dataset.place)];
    draw(state, (name) => placeOf(name) === place);
    if (element.value !== before) onchange();
  }, signal);
  return draw(session.state, (name) => name === chosen);
}

/** A bar for each of `counts`, which have a name and a count; the largest first. */
export function classBars(counts, describe) {
  const sorted = counts.toSorted((a, b) => b.count - a.count);
  const bar = ({ name, count }) =>
    h(`span.fill${colourOf(name)}`, { style: { width: `${(100 * count) / (sorted[0].count || 1)}%` } });
  const line = (each) =>
    h("li", className(each.name), h("span.track", bar(each)), h("span.figure", describe(each.count)));
  return h("ul.bars", { tabindex: sorted.length > 10 && 0 }, sorted.map(line));
}
