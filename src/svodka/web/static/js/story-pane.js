// One story beside the page: its articles in time, why each is there, and the merged text.

import { get, latestOnly } from "./api.js";
import { byline, origin } from "./card.js";
import { h, joined, marked, outward, refill } from "./dom.js";
import { editingKeys, editingTools, split } from "./edits.js";
import { setKeys } from "./keys.js";
import { go, route } from "./route.js";
import { button, errorState, toast } from "./widgets.js";
import { day, hasTime, moment, t } from "./words.js";

const pane = document.getElementById("story");
const fetchStory = latestOnly();
const ticked = new Set();
let shownId;

const close = () => go({ ...route(), story: null });
const closer = () => button(t("close"), close, { sign: "close", key: "Esc", kind: ".bare" });

export async function showStory(id) {
  const isOther = id !== shownId;
  shownId = id;
  if (isOther) ticked.clear();
  if (!id) {
    pane.hidden = true;
    return setKeys("story", {});
  }
  const answer = await fetchStory(get(`stories/${encodeURIComponent(id)}`)).catch((error) => error);
  if (id !== shownId) return;
  if (answer instanceof Error) drawError(answer);
  else draw(answer);
  const wasHidden = pane.hidden;
  pane.hidden = false;
  if (isOther) pane.scrollTop = 0;
  if (wasHidden) pane.focus();
}

function drawError(error) {
  setKeys("story", { Escape: close });
  refill(pane, h("header", {}, h("span.grow"), closer()), errorState(error, () => showStory(shownId)));
}

function draw({ id, title, card, articles, text }) {
  const originals = articles.filter((article) => !article.original);
  const canSplit = originals.length > 1;
  const splitTicked = async () => {
    const leaving = originals.map((article) => article.id).filter((each) => ticked.has(each));
    if (!leaving.length || leaving.length === originals.length) return toast(t("tickToSplit"));
    if (await split({ id }, leaving)) ticked.clear();
  };
  // The draft's list edits its current story itself, and moves on from one that it hides.
  const isCurrent = document.querySelector(".card.current")?.dataset.id === id;
  setKeys("story", { ...(card && !isCurrent && editingKeys(() => card)), s: splitTicked, Escape: close });

  pane.ariaLabel = title;
  refill(
    pane,
    h("header", {}, h("span.label.grow", {}, card?.section ?? t("archive")), card && editingTools(card), closer()),
    h(
      "div",
      {},
      h("h2", {}, title),
      card && [byline(card), h("p.annotation", {}, marked(card.annotation, card.highlights))],
      (articles.length > 1 || !card) && [
        h("h3.label", {}, t("timeline")),
        spread(articles),
        h("ol.timeline", {}, originals.map((article) => entry(article, articles, canSplit))),
      ],
      canSplit && button(t("splitTicked"), splitTicked, { sign: "split", key: "S" }),
      text.length > 0 && h("h3.label", {}, t(text.length > 1 ? "mergedText" : "text")),
      h("div.merged", {}, text.map(part)),
    ),
  );
}

const timeOf = (article) => Date.parse(article.origin.published);
const dated = (articles) => articles.filter((article) => article.origin.published);

/** None is known to be first among those with the same time, or with a date alone on that day. */
function firstOf(articles) {
  const [first, second] = dated(articles);
  if (!second || timeOf(first) === timeOf(second)) return null;
  const [early, late] = [first, second].map((article) => article.origin.published);
  return hasTime(early) || day(early) !== day(late) ? first : null;
}

/** A dot for each article on a line from the first to the last; a reprint's is hollow. */
function spread(articles) {
  const dots = dated(articles);
  const [first, last] = [dots[0], dots.at(-1)];
  if (dots.length < 3 || timeOf(first) === timeOf(last)) return null;
  const dot = (article) => {
    const left = `${(100 * (timeOf(article) - timeOf(first))) / (timeOf(last) - timeOf(first))}%`;
    const title = joined([article.origin.source, moment(article.origin.published)]).join("");
    return h(article.original ? "i.reprint" : "i", { style: { left }, title });
  };
  const ends = [first, last].map((article) => h("span", {}, moment(article.origin.published)));
  return h("figure.spread", { "aria-hidden": "true" }, h("div.line", {}, dots.map(dot)), h("figcaption", {}, ends));
}

function entry(article, all, canSplit) {
  const onchange = ({ target }) => ticked[target.checked ? "add" : "delete"](article.id);
  const label = t("tickArticle", article.headline);
  const reprints = all.filter((other) => other.original === article.id);
  const tags = [article === firstOf(all) && t("first"), article.edition > 0 && t("edition", article.edition)];
  return h(
    "li",
    {},
    canSplit && h("input", { type: "checkbox", "aria-label": label, checked: ticked.has(article.id), onchange }),
    h("p.byline", {}, origin(article.origin), tags.filter(Boolean).map((tag) => h("span.tag", {}, tag))),
    h("p.headline", {}, outward(article.origin.url, article.headline)),
    canSplit && reason(article),
    reprints.length > 0 &&
      h(
        "details",
        {},
        h("summary", {}, t("reprints", reprints.length)),
        reprints.map((reprint) => h("p.byline", {}, origin(reprint.origin))),
      ),
  );
}

function reason({ by_analyst, why, confidence }) {
  if (by_analyst) return h("p.why", {}, t("byAnalyst"));
  const certainty = t("confidence", Math.round(100 * confidence));
  return h("p.why", {}, joined([why.length > 0 && t("sharedWords", why.join(", ")), certainty]));
}

function part({ origin: { source, url }, text }, number) {
  const name = outward(url, source ?? t("unknownSource"));
  return h(
    number ? "div.addition" : "div",
    {},
    h("p.byline", {}, name, number > 0 && t("adds")),
    text.split("\n").map((paragraph) => h("p", {}, paragraph)),
  );
}
