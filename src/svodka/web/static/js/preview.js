// What a query finds, shown as it is typed.

import { queryString, send } from "./api.js";
import { hit } from "./card.js";
import { fill, h } from "./dom.js";
import { t } from "./words.js";

const TYPING_PAUSE_MS = 250;

/**
 * `request` gives the body to post to `path`, or null while there is no query and `hint` is shown.
 * `title` words the count. Returns the element, and the function to call after each keystroke.
 */
export function livePreview({ path, request, title, hint, showMistake }) {
  const count = h("h2", { role: "status" });
  const hits = h("ol.entries");
  let timer;
  let previews = 0;

  /** An estimate comes at once, and the exact count after it. */
  async function preview() {
    const turn = ++previews;
    const body = request();
    if (!body) {
      showMistake(null);
      fill(count);
      return fill(hits, h("li.muted", {}, t(hint)));
    }
    try {
      for (const exact of [false, true]) {
        const found = await send("POST", path + queryString({ exact }), body);
        if (turn !== previews) return;
        const articles = t("articles", found.total);
        showMistake(null);
        fill(count, t(title, found.exact ? articles : t("about", articles)));
        fill(hits, found.hits.map(hit));
        if (found.exact) return;
      }
    } catch (error) {
      if (turn === previews) showMistake(error);
    }
  }

  function previewSoon() {
    clearTimeout(timer);
    timer = setTimeout(preview, TYPING_PAUSE_MS);
  }

  preview();
  return [h("div", {}, count, hits), previewSoon];
}
