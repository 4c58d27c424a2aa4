// Building elements. Strings only ever become text nodes, so no cell can become markup.

const SVG = "http://www.w3.org/2000/svg";

function built(create, selector, parts) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag || "div");
  if (classes.length) element.classList.add(...classes);
  const hasAttributes = parts[0]?.constructor === Object;
  for (const [name, value] of Object.entries(hasAttributes ? parts.shift() : {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, parts);
}

/** h("p.muted", {title: "…"}, "text", child): the attributes may be left out. */
export const h = (selector, ...parts) => built((tag) => document.createElement(tag), selector, parts);

export const svg = (selector, ...parts) =>
  built((tag) => document.createElementNS(SVG, tag), selector, parts);

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const byId = (id) => document.getElementById(id);

export const button = (text, onclick, kind = "") => h(`button${kind}`, { type: "button", onclick }, text);

/** A user's text, isolated so that right-to-left writing does not reorder ours. */
export const theirs = (text) => h("bdi", text);

export const labelled = (text, control) => h("label.field", h("span", text), control);

export const panel = (title, ...children) => h("section.panel", h("h2", title), children);

export function form(selector, onsubmit, ...children) {
  const submit = (event) => {
    event.preventDefault();
    onsubmit();
  };
  return h(`form${selector}`, { onsubmit: submit }, children);
}

/** `options` are pairs of a value and its text. */
export function select(options, chosen, onchange = () => {}) {
  const items = options.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  return h("select", { onchange }, items);
}

export function table(header, lines) {
  const head = h("thead", h("tr", header.map((name) => h("th", { scope: "col" }, name))));
  const line = ([first, ...rest]) =>
    h("tr", h("th", { scope: "row" }, first), rest.map((cell) => h("td", cell)));
  return h("table", head, h("tbody", lines.map(line)));
}
