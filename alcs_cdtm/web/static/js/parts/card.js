// A row, laid out for its kind: a picture, long texts, and fields against their columns.

import { address, causeOfFailure, get } from "../base/api.js";
import { button, h, svg, theirs } from "../base/dom.js";
import { counted, percent } from "../base/format.js";
import { explain } from "../base/session.js";

const SHORT_TEXT = 240;
const MANY_FIELDS = 12;
const SMALL_PICTURE = 128;
const BAR_STEP = 5;
const BAR_HEIGHT = 22;

export const rowTitle = ({ row, id }) => [`Row ${row}`, id && h("span.muted", " · ", theirs(id))];

export const pictureAddress = (row, pool, size) => address(`pictures/${row}`, { pool, size });

function standingInWords({ below, above }) {
  if (above === 0) return "the highest";
  if (below === 0) return "the lowest";
  return below >= above ? `higher than ${percent(Math.min(below, 0.99))}` : `lower than ${percent(Math.min(above, 0.99))}`;
}

function histogram({ bars, bar, ends }) {
  const step = (24 * BAR_STEP) / bars.length;
  const column = (place) => {
    const height = bars[place] && Math.max(bars[place] * BAR_HEIGHT, 1);
    return `M${place * step} ${BAR_HEIGHT}h${step - 1}v${-height}h${1 - step}z`;
  };
  const middle = (bar + 0.5) * step - 0.5;
  return svg("svg.spread", { viewBox: `-3 0 ${24 * BAR_STEP + 6} ${BAR_HEIGHT + 6}`, "aria-hidden": "true" },
    svg("title", `Most rows lie from ${ends[0]} to ${ends[1]}`),
    svg("path", { d: bars.map((_, place) => column(place)).join("") }),
    svg("path.own", { d: `${column(bar)}M${middle} ${BAR_HEIGHT + 1}l3.5 5h-7z` }));
}

function field({ name, value, spread, share, first }) {
  const isExtreme = spread && Math.max(spread.below, spread.above) >= 0.975;
  const shareBar = () => h("span.track", h("span.fill", { style: { width: `${100 * share}%` } }));
  return h(first ? ".datum.first" : ".datum",
    h("dt", { title: name }, theirs(name)),
    h("dd.value", value === "" ? h("span.blank", "empty") : theirs(value)),
    spread && h(isExtreme ? "dd.against.extreme" : "dd.against", histogram(spread), h("span", standingInWords(spread))),
    share != null && h("dd.against", shareBar(), h("span", `${percent(share)} of rows`)));
}

/** A picture that fails gives way to the server's reason. */
export function withCauseOfFailure(image) {
  image.addEventListener("error", async () => {
    const cause = await causeOfFailure(image.getAttribute("src"));
    image.replaceWith(h("p.no-picture", cause ?? "This browser cannot show the picture."));
  });
  return image;
}

function picture({ row, pool, picture: name }) {
  const image = h("img", { src: pictureAddress(row, pool), alt: `The picture of row ${row}` });
  image.addEventListener("load", () => image.classList.toggle("tiny", image.naturalWidth <= SMALL_PICTURE));
  return h("figure.picture", withCauseOfFailure(image), name && h("figcaption.muted.small", theirs(name)));
}

function reference({ title, authors, source, year, doi, abstract }) {
  const published = [source, year].filter(Boolean).join(", ");
  const path = doi?.split("/").map(encodeURIComponent).join("/");
  const doiLink = doi && h("a", { href: `https://doi.org/${path}`, target: "_blank", rel: "noreferrer" }, `doi:${doi}`);
  return h("article.reference",
    h("h2", { dir: "auto" }, title || h("span.blank", "No title")),
    authors && h("p.muted.authors", { dir: "auto", title: authors }, authors),
    (published || doi) && h("p.muted", h("i", theirs(published)), published && doi && " · ", doiLink),
    abstract ? h("p.abstract", { dir: "auto" }, abstract) : h("p.blank", "This record has no abstract."));
}

export function rowCard(card) {
  const whole = () =>
    get(`rows/${card.row}`, { whole: 1, pool: card.pool }).then((all) => element.replaceWith(rowCard(all)), explain);
  const text = ({ name, text: words, more }) =>
    h(".text",
      h("h3", theirs(name)),
      words ? h(words.length < SHORT_TEXT ? "p.short" : "p", { dir: "auto" }, words, more > 0 && "…") : h("p.blank", "empty"),
      more > 0 && button(`Show ${counted(more, "more character")}`, whole));
  const fields = (some) =>
    some.length > 0 && h(some.length > MANY_FIELDS ? "dl.fields.many" : "dl.fields", some.map(field));
  const element = h(".row-card",
    card.picture != null && picture(card),
    fields(card.fields.filter(({ first }) => first)),
    card.reference && reference(card.reference),
    card.texts.map(text),
    fields(card.fields.filter(({ first }) => !first)),
    card.more_fields > 0 && button(`Show ${counted(card.more_fields, "more column")}`, whole));
  return element;
}

/** Resolves once the card's picture, if it has one, is on the screen or has failed. */
export const whenVisible = (element) => element.querySelector("img")?.decode().catch(() => {});
