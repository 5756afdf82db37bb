// The map of the draft's themes: a page of its own, in a frame.

import { fill, h } from "../dom.js";
import { state } from "../state.js";
import { emptyState } from "../widgets.js";
import { t } from "../words.js";

export function mapPage() {
  const element = h("div.map");
  const waiting = h("p.empty.muted", {}, t("drawingMap"));
  const frame = h("iframe.map", {
    src: "api/draft/map",
    title: t("map"),
    onload: () => waiting.remove(),
  });
  const refresh = () => {
    if (!state.draft.articles) fill(element, emptyState("map", t("noMap"), t("noMapText")));
    else if (!element.querySelector("iframe")) fill(element, waiting, frame);
  };
  return { element, refresh };
}
