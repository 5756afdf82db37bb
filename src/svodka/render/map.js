"use strict";
const map = document.getElementById("map");
const card = document.getElementById("card");
const details = document.getElementById("details");
const legend = [...document.querySelectorAll(".legend button")];
const query = document.querySelector(".tools input");
const templates = document.querySelectorAll("[data-details]");
const { width, height } = map.viewBox.baseVal;
const islands = [...map.querySelectorAll(".island")];
const labels = [...map.querySelectorAll("[data-level]")];
const stories = [...map.querySelectorAll(".island a")].map((link, number) => {
  const [title, circle] = link.children;
  const [headline, facts, notice = ""] = title.textContent.split("\n");
  // The card takes the place of the browser's own tooltip.
  title.remove();
  link.setAttribute("aria-label", `${headline} ${notice}`.trim());
  link.tabIndex = 0;
  const section = link.parentNode.dataset.title;
  return { link, section, headline, facts, notice, template: templates[number], ...disc(circle) };
});
// The middle of the view in the map's units, and how many times it is enlarged.
const view = { x: width / 2, y: height / 2, zoom: 1 };
const pointers = new Map();
let current, opened, level, dragged, touched;

// What the editor's page, which has the map in a frame, calls or replaces.
window.themeMap = {
  /** Called with the id of the story that the user chooses, or with null to close it. */
  open: showDetails,
  mark,
  saved: () => ({ ...view, query: query.value }),
  restore(saved) {
    query.value = saved.query;
    search();
    look(saved.x, saved.y, saved.zoom);
  },
};

function disc(circle) {
  return { x: circle.cx.baseVal.value, y: circle.cy.baseVal.value, r: circle.r.baseVal.value };
}

function pixelsPerUnit() {
  return Math.min(map.clientWidth / width, map.clientHeight / height) * view.zoom;
}

function pointAt(event) {
  return new DOMPoint(event.clientX, event.clientY).matrixTransform(map.getScreenCTM().inverse());
}

function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

function look(x, y, zoom) {
  view.zoom = clamp(zoom, 1, 50);
  const [w, h] = [width / view.zoom, height / view.zoom];
  view.x = clamp(x, w / 2, width - w / 2);
  view.y = clamp(y, h / 2, height - h / 2);
  map.setAttribute("viewBox", `${view.x - w / 2} ${view.y - h / 2} ${w} ${h}`);
  map.classList.toggle("zoomed", view.zoom > 1);
  map.lastElementChild.style.setProperty("--unit", 1 / pixelsPerUnit());
  // Labels are placed for scales from a quarter up, each the root of two times the one before.
  const reached = Math.max(0, Math.floor(2 * Math.log2(pixelsPerUnit()) + 4.1));
  if (reached !== level) {
    level = reached;
    for (const label of labels) label.classList.toggle("fits", label.dataset.level <= level);
  }
  show(null);
}

function zoomAt({ x, y }, factor) {
  const kept = view.zoom / clamp(view.zoom * factor, 1, 50);
  look(x + (view.x - x) * kept, y + (view.y - y) * kept, view.zoom * factor);
}

// Circles may be smaller than a finger, so the nearest within reach counts.
function storyAt(event) {
  const { x, y } = pointAt(event);
  let [nearest, least] = [null, (touched ? 18 : 5) / pixelsPerUnit()];
  for (const story of stories) {
    const gap = Math.hypot(story.x - x, story.y - y) - story.r;
    if (gap < least && !story.link.classList.contains("missed")) [nearest, least] = [story, gap];
  }
  return nearest;
}

function show(story) {
  current?.link.classList.remove("current");
  current = story;
  card.hidden = !story;
  map.classList.toggle("pointing", Boolean(story));
  if (!story) return;
  story.link.classList.add("current");
  const [section, headline, facts, notice] = card.children;
  section.textContent = story.section;
  headline.textContent = story.headline;
  facts.textContent = story.facts;
  notice.textContent = story.notice;
  const frame = card.parentNode.getBoundingClientRect();
  const box = story.link.getBoundingClientRect();
  const left = box.left + box.width / 2 - frame.left - card.offsetWidth / 2;
  const below = box.bottom + 12 + card.offsetHeight < Math.min(frame.bottom, innerHeight);
  card.style.left = `${clamp(left, 0, frame.width - card.offsetWidth)}px`;
  card.style.top = `${(below ? box.bottom + 12 : box.top - 12 - card.offsetHeight) - frame.top}px`;
}

function mark(id) {
  opened?.link.classList.remove("open");
  opened = stories.find((story) => story.link.dataset.story === id);
  opened?.link.classList.add("open");
}

function showDetails(id) {
  if (details.contains(document.activeElement)) opened?.link.focus({ preventScroll: true });
  mark(id);
  details.hidden = !opened;
  if (!opened) return;
  const [, section, { firstChild: headline }, notice, body] = details.children;
  section.textContent = opened.section;
  headline.textContent = details.ariaLabel = opened.headline;
  if (opened.link.hasAttribute("href")) headline.href = opened.link.getAttribute("href");
  else headline.removeAttribute("href");
  notice.textContent = opened.notice;
  body.replaceChildren(opened.template?.content.cloneNode(true) ?? "");
  for (const link of details.querySelectorAll("a")) link.target = "_blank";
  details.scrollTop = 0;
  opened.link.scrollIntoView({ block: "nearest" });
  if (document.activeElement !== query) details.focus();
}

function choose(story) {
  show(null);
  themeMap.open(story?.link.dataset.story ?? null);
}

const wordsOf = (text) => text.toLowerCase().replaceAll("ё", "е").match(/[\p{L}\p{N}]+/gu) ?? [];
let wordForms;

/** A test of a headline's word: any form of the typed one or, if that has none here, its start. */
function matcher(typed) {
  wordForms ??= JSON.parse(document.getElementById("forms").content.textContent);
  const forms = new Set();
  for (const [endings, stems] of wordForms) {
    for (const ending of endings) {
      const stem = typed.slice(0, typed.length - ending.length);
      if (!typed.endsWith(ending) || !stems.includes(stem)) continue;
      for (const other of endings) forms.add(stem + other);
    }
  }
  return forms.size ? (word) => forms.has(word) : (word) => word.startsWith(typed);
}

/** Dim the stories that lack a word of the query, count the others, and return them. */
function search() {
  const tests = wordsOf(query.value).map(matcher);
  const found = stories.filter((story) => {
    const matches = tests.every((test) => (story.words ??= wordsOf(story.headline)).some(test));
    story.link.classList.toggle("missed", !matches);
    return matches;
  });
  const count = ({ length }) => length.toLocaleString(document.documentElement.lang);
  const output = document.querySelector(".tools output");
  output.value = tests.length ? output.dataset.label.replace("#", count(found)) : "";
  map.classList.toggle("searching", tests.length > 0);
  legend.forEach((button, number) => {
    const own = found.filter(({ link }) => link.parentNode === islands[number]);
    button.lastElementChild.textContent = count(own);
    button.classList.toggle("missed", !own.length);
  });
  return found;
}

map.addEventListener("pointerdown", (event) => {
  pointers.set(event.pointerId, event);
  [dragged, touched] = [0, event.pointerType !== "mouse"];
});
for (const type of ["pointerup", "pointercancel"]) {
  addEventListener(type, (event) => pointers.delete(event.pointerId));
}
map.addEventListener("pointermove", (event) => {
  const before = pointers.get(event.pointerId);
  if (!before) return show(storyAt(event));
  pointers.set(event.pointerId, event);
  const other = [...pointers.values()].find((pointer) => pointer !== event);
  const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  dragged += distance(event, before);
  if (other) return zoomAt(pointAt(other), distance(event, other) / (distance(before, other) || 1));
  const [from, to] = [pointAt(before), pointAt(event)];
  look(view.x + from.x - to.x, view.y + from.y - to.y, view.zoom);
});
map.addEventListener("mouseleave", () => touched || show(null));
map.addEventListener("dragstart", (event) => event.preventDefault());
map.addEventListener("focusin", (event) => {
  if (event.target.matches(":focus-visible")) show(stories.find((s) => s.link === event.target));
});
map.addEventListener("click", (event) => {
  // With a key held, the circle is an ordinary link to the story's best article.
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (!event.detail) return choose(stories.find(({ link }) => link.contains(event.target)));
  const story = dragged <= 5 && storyAt(event);
  if (story) choose(story);
});
map.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" && event.key !== " ") return;
  event.preventDefault();
  choose(stories.find(({ link }) => link === event.target));
});
addEventListener("keydown", (event) => event.key === "Escape" && opened && choose(null));
map.addEventListener("dblclick", (event) => storyAt(event) || zoomAt(pointAt(event), 2));
map.addEventListener("wheel", (event) => {
  // In the whole view the wheel scrolls the page.
  if (view.zoom === 1 && !event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  zoomAt(pointAt(event), 2 ** clamp(-event.deltaY / (event.ctrlKey ? 60 : 300), -0.5, 0.5));
}, { passive: false });

document.getElementById("in").onclick = () => zoomAt(view, 2);
document.getElementById("out").onclick = () => zoomAt(view, 0.5);
document.getElementById("whole").onclick = () => zoomAt(view, 0);
document.getElementById("close").onclick = () => choose(null);
legend.forEach((button, number) => {
  const { x, y, r } = disc(islands[number].firstElementChild);
  const side = () => Math.min(map.clientWidth, map.clientHeight - 80);
  button.onclick = () => look(x, y, (view.zoom * side()) / (2.1 * r * pixelsPerUnit()));
});
query.oninput = search;
query.onkeydown = ({ key }) => {
  if (key !== "Enter" || !query.value.trim()) return;
  const found = search();
  const next = found[(found.indexOf(opened) + 1) % found.length];
  if (!next) return;
  look(next.x, next.y, view.zoom);
  choose(next);
};
new ResizeObserver(() => look(view.x, view.y, view.zoom)).observe(map);
