// The pages and the draft's rubrics; a drawer on a phone.

import { fill, h, refill } from "./dom.js";
import { dropTarget } from "./dragging.js";
import { move } from "./edits.js";
import { showShortcuts } from "./help.js";
import { icon } from "./icons.js";
import { address, route } from "./route.js";
import { DOUBTS_ASKED, inView, state } from "./state.js";
import { button } from "./widgets.js";
import { number, switchLanguage, t } from "./words.js";

const sidebar = document.getElementById("sidebar");
const [draftLink, rubrics, otherLinks] = [h("div"), h("div.rubrics"), h("div")];
const root = document.documentElement;

root.dataset.theme = localStorage.getItem("theme") ?? "";

/** A choice that agrees with the system's is not kept, so the editor follows the system again. */
function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  root.dataset.theme = next === system ? "" : next;
  localStorage.setItem("theme", root.dataset.theme);
}

export function openSidebar(event) {
  event.stopPropagation();
  sidebar.classList.add("open");
  sidebar.querySelector("a").focus();
}

const closeSidebar = () => sidebar.classList.remove("open");
document.addEventListener("click", closeSidebar);
sidebar.addEventListener("keydown", (event) => event.key === "Escape" && closeSidebar());

function link(place, sign, label, count) {
  const here = route();
  const isHere =
    place.page === here.page &&
    place.section === here.section &&
    (place.view === "hidden") === (here.view === "hidden");
  const attributes = { href: address(place), "aria-current": isHere && "page" };
  return h("a", attributes, sign && icon(sign), h("span", {}, label), count);
}

const pageLink = (name, count) => link({ page: name }, name, t(name), count);
const counter = (value, selector = "small") => value > 0 && h(selector, {}, number(value));

function rubricLink({ name, title, level, shown }) {
  const element = link({ page: "draft", section: name }, null, title, counter(shown));
  element.className = shown ? "rubric" : "rubric vacant";
  element.title = name;
  element.style.paddingLeft = `${1.5 + 0.82 * level}rem`;
  dropTarget(element, (id) => move({ id }, name));
  return element;
}

let drawn;

/** Only when it has changed, so that a click or a drag never loses its link. */
export function drawSidebar() {
  const { sections = [], total, failed_sources = [] } = state.draft ?? {};
  const { page, section, view } = route();
  const doubts = state.doubts.length;
  const facts = JSON.stringify([
    sections,
    failed_sources,
    state.isNew,
    doubts,
    page,
    section,
    view,
  ]);
  if (facts === drawn) return;
  drawn = facts;
  refill(rubrics, !state.isNew && sections.map(rubricLink));
  refill(draftLink, pageLink("draft", counter(total)));
  refill(
    otherLinks,
    pageLink("doubts", doubts < DOUBTS_ASKED ? counter(doubts) : h("small", {}, `${doubts}+`)),
    link(
      { page: "draft", view: "hidden" },
      "hide",
      t("hidden"),
      counter(inView(sections, "hidden")),
    ),
    h("hr"),
    ["report", "search", "map", "editions"].map((name) => pageLink(name)),
    h("hr"),
    pageLink("rubrics"),
    pageLink("objects"),
    pageLink("sources", counter(failed_sources.length, "small.bad")),
    pageLink("settings"),
  );
}

sidebar.ariaLabel = t("menu");
fill(
  sidebar,
  h("div.brand", {}, h("img", { src: "static/icon.svg", alt: "" }), t("product")),
  draftLink,
  rubrics,
  otherLinks,
  h(
    "footer",
    {},
    button(t("otherLanguage"), switchLanguage, { kind: ".quiet" }),
    button(t("switchTheme"), switchTheme, { sign: "theme", kind: ".bare" }),
    button(t("shortcuts"), showShortcuts, { sign: "keys", key: "?", kind: ".bare" }),
  ),
);
