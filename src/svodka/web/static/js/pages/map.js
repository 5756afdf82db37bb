// The map of the draft's themes: a page of its own, in a frame.

import { fill, h } from "../dom.js";
import { go, openStory, route } from "../route.js";
import { state } from "../state.js";
import { emptyState } from "../widgets.js";
import { t } from "../words.js";

const root = document.documentElement;
const frame = () => document.querySelector("iframe.map");
// It is missing until the page has loaded, and from a page that has no stories.
const drawnMap = () => frame()?.contentWindow.themeMap;

function followTheme() {
  const page = frame()?.contentDocument?.documentElement;
  if (page) page.style.colorScheme = root.dataset.theme ?? "";
}

const markOpenStory = () => drawnMap()?.mark(route().story);

new MutationObserver(followTheme).observe(root, { attributeFilter: ["data-theme"] });
addEventListener("hashchange", markOpenStory);

export function mapPage() {
  const element = h("div.map");
  const waiting = h("p.empty.muted", {}, t("drawingMap"));
  // The zoom and the search outlast a new drawing, as after an edit in the story's pane.
  let drawnRevision, saved;

  /** A map takes long to draw, so it waits for the end of an update. */
  async function refresh() {
    if (!state.draft.articles) {
      drawnRevision = null;
      return fill(element, emptyState("map", t("noMap"), t("noMapText")));
    }
    const { revision, job } = state.status;
    if (drawnRevision && (job || revision === drawnRevision)) return;
    drawnRevision = revision;
    saved = drawnMap()?.saved() ?? saved;
    // Hidden until it has the editor's theme.
    const style = { visibility: "hidden" };
    const src = "api/draft/map";
    fill(element, waiting, h("iframe.map", { src, title: t("map"), style, onload: connect }));
  }

  function connect({ target }) {
    followTheme();
    waiting.remove();
    target.style.visibility = "";
    const map = drawnMap();
    if (!map) return;
    map.open = (story) => (story ? openStory(story) : go({ ...route(), story }));
    if (saved) map.restore(saved);
    markOpenStory();
  }

  return { element, refresh, watch: refresh };
}
