// Starts the editor, and shows the page that the address names.

import { chooseFormat } from "./documents.js";
import { fill } from "./dom.js";
import { undo } from "./edits.js";
import { showShortcuts } from "./help.js";
import { acceptDroppedFiles } from "./intake.js";
import { setKeys } from "./keys.js";
import { doubtsPage } from "./pages/doubts.js";
import { draftPage } from "./pages/draft.js";
import { editionsPage } from "./pages/editions.js";
import { mapPage } from "./pages/map.js";
import { objectsPage } from "./pages/objects.js";
import { reportPage } from "./pages/report.js";
import { rubricsPage } from "./pages/rubrics.js";
import { searchPage } from "./pages/search.js";
import { settingsPage } from "./pages/settings.js";
import { sourcesPage } from "./pages/sources.js";
import { address, go, route } from "./route.js";
import { drawSidebar } from "./sidebar.js";
import { inTurn, on, poll, state } from "./state.js";
import { showStory } from "./story-pane.js";
import { drawToolbar } from "./toolbar.js";
import { errorState, mayDiscard } from "./widgets.js";
import { language } from "./words.js";

// Each gives its `element` and, if it has any use for them, `refresh`, `focus`, `keys`,
// `isUnsaved`, `drop` for files, and `watch`, which is called with every look at the server.
const PAGES = new Map([
  ["draft", draftPage],
  ["doubts", doubtsPage],
  ["search", searchPage],
  ["map", mapPage],
  ["editions", editionsPage],
  ["rubrics", rubricsPage],
  ["sources", sourcesPage],
  ["report", reportPage],
  ["objects", objectsPage],
  ["settings", settingsPage],
]);

const main = document.getElementById("page");
let page, pageAddress;

async function refreshPage() {
  const refreshed = page;
  let shown = page.element;
  try {
    await page.refresh?.();
  } catch (error) {
    shown = errorState(error, () => inTurn(refreshPage));
  }
  if (refreshed !== page || shown.isConnected) return;
  fill(main, shown);
  main.scrollTop = 0;
  main.focus();
  page.focus?.();
}

/** The old page stays until the new one is ready, so nothing flashes. */
async function navigate() {
  const { story, ...place } = route();
  const isSamePage = address(place) === pageAddress;
  if (!isSamePage && page?.isUnsaved?.() && !(await mayDiscard()))
    return location.replace(pageAddress);
  if (!isSamePage) {
    pageAddress = address(place);
    page = (PAGES.get(place.page) ?? draftPage)(place);
    setKeys("page", page.keys);
    drawSidebar();
    if (state.draft) await inTurn(refreshPage);
  }
  await showStory(route().story);
  if (isSamePage && !story) {
    main.focus({ preventScroll: true });
    page.focus?.();
  }
}

const goTo = (name) => () => go({ page: name });
setKeys("editor", {
  ...Object.fromEntries([...PAGES.keys()].map((name, number) => [number + 1, goTo(name)])),
  "/": goTo("search"),
  "?": showShortcuts,
  d: () => chooseFormat("draft"),
  u: undo,
  "Ctrl+z": undo,
});

on("status", drawToolbar);
on("status", () => state.failure || page.watch?.().catch(console.error));
on("doubts", drawSidebar);
on("change", async () => {
  drawToolbar();
  drawSidebar();
  await refreshPage();
  await showStory(route().story);
});

document.documentElement.lang = language;
addEventListener("hashchange", navigate);
addEventListener("beforeunload", (event) => page.isUnsaved?.() && event.preventDefault());
acceptDroppedFiles(() => page.drop);
drawToolbar();
navigate();
poll();
