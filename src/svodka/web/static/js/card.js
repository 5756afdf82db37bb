// How a story and a found article look in a list.

import { h, joined, marked, outward } from "./dom.js";
import { icon } from "./icons.js";
import { address, openStory, route } from "./route.js";
import { language, moment, t } from "./words.js";

const OUTLETS_NAMED = 3;

export function storyLink(story, ...children) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    openStory(story);
  };
  return h("a", { href: address({ ...route(), story }), draggable: "false", onclick }, children);
}

/** What has the story's `kind_reason` and `importance_reasons` in the editor's language. */
export const reasonsOf = (story) =>
  story.translated_reasons?.language === language ? story.translated_reasons : story;

export function byline(story) {
  const [first, ...others] = story.outlet_names.slice(0, OUTLETS_NAMED);
  const mark = story.corrects ? t("correction") : story.continued && t("continued");
  const tags = [
    story.kind !== "news" && t(story.kind),
    story.top && t("top"),
    story.leads && story.storyline_stories > 1 && t("storylineOf", story.storyline_stories),
    mark,
    story.repeats && t("repeat"),
  ];
  return h(
    "p.byline",
    {},
    tags.filter(Boolean).map((tag) => h("span.tag", {}, tag)),
    joined([
      story.kind !== "news" && reasonsOf(story).kind_reason,
      story.outlets > 1 && h("b", {}, t("outlets", story.outlets)),
      first && joined([outward(story.url, first), ...others], ", "),
      moment(story.published),
      story.articles > story.outlets && t("articles", story.articles),
      story.reprints > 0 && t("reprints", story.reprints),
      story.edited.some((kind) => kind === "retitle" || kind === "annotate") && t("edited"),
    ]),
  );
}

/** What the last edition that showed the storyline said of it, unless that has been corrected. */
export function recap({ recap, leads, corrects }) {
  if (!recap || !leads || corrects === "edition") return null;
  const text = [recap.title, ...recap.notices].join(" ");
  const late = recap.retellings > 0 && t("retellings", recap.retellings);
  return h("p.recap", {}, h("b", {}, t("earlier", recap.edition)), " ", joined([text, late]));
}

export function summary(story) {
  return [
    h("h3", {}, story.pinned && icon("pin"), storyLink(story.id, story.title)),
    recap(story),
    h("p.annotation", {}, marked(story.annotation, story.highlights)),
    byline(story),
  ];
}

export function origin({ source, url, published }) {
  return joined([source && outward(url, source), moment(published)]);
}

export function hit(found) {
  return h(
    "li",
    {},
    h("h3", {}, storyLink(found.story, marked(found.headline, found.headline_highlights))),
    h("p.annotation", {}, marked(found.snippet, found.snippet_highlights)),
    h("p.byline", {}, origin(found.origin)),
  );
}
