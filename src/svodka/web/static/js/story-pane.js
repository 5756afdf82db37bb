// One story beside the page: its annotation, its timeline and the merged text.

import { get, latestOnly } from "./api.js";
import { byline, reasonsOf, recap } from "./card.js";
import { h, marked, outward, refill } from "./dom.js";
import { split } from "./edits.js";
import { setKeys } from "./keys.js";
import { go, route } from "./route.js";
import { editingKeys, editingTools, keepButton } from "./story-tools.js";
import { timeline } from "./timeline.js";
import { button, errorState, toast } from "./widgets.js";
import { t } from "./words.js";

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
  refill(
    pane,
    h("header", {}, h("span.grow"), closer()),
    errorState(error, () => showStory(shownId)),
  );
}

function draw({ id, title, card, articles, text }) {
  const canSplit = articles.length > 1;
  const splitTicked = async () => {
    const leaving = articles.map((article) => article.id).filter((each) => ticked.has(each));
    if (!leaving.length || leaving.length === articles.length) return toast(t("tickToSplit"));
    if (await split({ id }, leaving)) ticked.clear();
  };
  const openedAs = shownId;
  // The draft's list edits its current story itself, and moves on from one that it hides.
  const isLeftToList = () =>
    route().story !== openedAs || document.querySelector(".card.current")?.dataset.id === id;
  const ignore = () => {};
  const ownKeys = { ...editingKeys(() => card), "Shift+j": ignore, "Shift+k": ignore };
  setKeys("story", () => ({ ...(!isLeftToList() && ownKeys), s: splitTicked, Escape: close }));

  pane.ariaLabel = title;
  refill(
    pane,
    h(
      "header",
      {},
      h("span.label.grow", {}, card?.section ?? t("archive")),
      card && editingTools(card),
      closer(),
    ),
    h(
      "div",
      {},
      h("h2", {}, title),
      card && aboutCard(card),
      (canSplit || !card) && [h("h3.label", {}, t("timeline")), timeline(articles, ticked)],
      canSplit && button(t("splitTicked"), splitTicked, { sign: "split", key: "S" }),
      text.length > 0 && h("h3.label", {}, t(text.length > 1 ? "mergedText" : "text")),
      h("div.merged", {}, text.map(part)),
    ),
  );
}

function aboutCard(card) {
  const why = (name, reasons, separator) =>
    reasons.length > 0 && h("p.why", {}, t(name, reasons.join(separator)));
  return [
    byline(card),
    keepButton(card),
    recap(card),
    h("p.annotation", {}, marked(card.annotation, card.highlights)),
    why("whyImportant", reasonsOf(card).importance_reasons, "; "),
    why("whyInStoryline", card.linked_by, ", "),
  ];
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
