// The draft's cards: which is current, which are ticked, and their order. The stories of a
// storyline are a block: the first as a whole card, the others as lines beneath it.

import { summary } from "./card.js";
import { arrange, fill, h } from "./dom.js";
import { draggable, dropTarget } from "./dragging.js";
import { edit, merge, toggleHidden } from "./edits.js";
import { chooseExampleRubric } from "./examples.js";
import { openStory, route } from "./route.js";
import { editingKeys, editingTools, keepButton } from "./story-tools.js";
import { mergeStorylines, splitStoryline } from "./storyline-edits.js";
import { button, toast } from "./widgets.js";
import { t } from "./words.js";

// Kept from page to page, so that stories of different rubrics can be merged.
const ticked = new Set();

export class StoryList {
  element = h("div");
  bar = h("div.selection.row");
  stories = [];
  #currentId = route().story;
  #cards = new Map();

  get current() {
    return this.stories.find((story) => story.id === this.#currentId);
  }

  keys = {
    ...editingKeys(() => this.current),
    j: () => this.#step(1),
    k: () => this.#step(-1),
    "Shift+j": () => this.#nudge(this.current, 1),
    "Shift+k": () => this.#nudge(this.current, -1),
    o: () => this.current && openStory(this.current.id),
    Enter: () => this.keys.o(),
    x: () => this.current && this.#cardOf(this.current).querySelector("input").click(),
    m: () => this.#mergeTicked(),
    e: () => this.#makeExamples(),
    h: () => this.#hideCurrent(),
    Escape: () => this.#untick(),
  };

  /** A card whose story is unchanged stays as it is, so an edit redraws one card. */
  show(stories, sectionTitleOf) {
    const hadFocus = this.element.contains(document.activeElement);
    const place = this.stories.indexOf(this.current);
    const cards = new Map();
    const children = stories.flatMap((story, number) => {
      const follows = story.storyline === stories[number - 1]?.storyline;
      const json = JSON.stringify([story, follows]);
      const kept = this.#cards.get(story.id);
      const element = kept?.json === json ? kept.element : this.#draw(story, follows);
      cards.set(story.id, { json, element });
      const title = story.section !== stories[number - 1]?.section && sectionTitleOf(story);
      return [
        title && h("h2.section-title", {}, title),
        story.subheading && h("p.subheading.label", {}, story.subheading),
        element,
      ];
    });
    // A story that has left the list, as by being hidden, can no longer be seen to be ticked.
    for (const id of this.#cards.keys()) if (!cards.has(id)) ticked.delete(id);
    [this.stories, this.#cards] = [stories, cards];
    arrange(this.element, children.filter(Boolean));
    this.#select(this.current ?? stories[Math.min(place, stories.length - 1)]);
    if (hadFocus && !this.element.contains(document.activeElement)) this.focus();
    this.#drawTicks();
  }

  focus() {
    if (!this.current) return;
    this.#cardOf(this.current).focus({ preventScroll: true });
    this.#cardOf(this.current).scrollIntoView({ block: "nearest" });
  }

  #cardOf = (story) => this.#cards.get(story.id).element;

  #draw(story, follows) {
    const onchange = ({ target }) => {
      ticked[target.checked ? "add" : "delete"](story.id);
      this.#drawTicks();
    };
    const nudging = (name, step, key) =>
      story.shown &&
      !follows &&
      button(t(name), () => this.#nudge(story, step), { sign: name, key, kind: ".bare" });
    const card = h(
      follows ? "article.card.follower" : "article.card",
      {
        tabindex: -1,
        "data-id": story.id,
        "aria-label": story.title,
        onclick: () => this.#select(story),
      },
      h("input", {
        type: "checkbox",
        "aria-label": t("tick"),
        title: `${t("tick")} (X)`,
        onchange,
      }),
      summary(story),
      keepButton(story),
      editingTools(story, nudging("up", -1, "Shift+K"), nudging("down", 1, "Shift+J")),
    );
    // Not on a press of the mouse: the tools that appear would move the card under the pointer.
    card.addEventListener(
      "focusin",
      ({ target }) => target.matches(":focus-visible") && this.#select(story),
    );
    if (!follows) draggable(card, story);
    if (story.shown) {
      dropTarget(
        card,
        (id, side) => id !== story.storyline && edit(placing(id, side, story), t("didPlace")),
      );
    }
    return card;
  }

  #select(story) {
    this.element.querySelector(".current")?.classList.remove("current");
    this.#currentId = story?.id;
    if (story) this.#cardOf(story).classList.add("current");
  }

  #step(step) {
    const next = this.current
      ? this.stories[this.stories.indexOf(this.current) + step]
      : this.stories[0];
    if (!next) return false;
    this.#select(next);
    this.focus();
    if (route().story) openStory(next.id);
    return true;
  }

  /** Moves on at once, so that a run of presses hides a run of stories. */
  #hideCurrent() {
    const story = this.current;
    if (!story) return;
    if (!this.#step(1)) this.#step(-1);
    toggleHidden(story);
  }

  async #nudge(story, step) {
    if (!story?.shown) return;
    const request = () => {
      const at = this.stories.findIndex(({ id }) => id === story.id);
      if (at < 0) return null;
      const onward = step > 0 ? this.stories.slice(at) : this.stories.slice(0, at).reverse();
      const neighbour = onward.find(({ storyline }) => storyline !== this.stories[at].storyline);
      if (!neighbour) return null;
      const passesIt = neighbour.section === this.stories[at].section;
      return placing(story.id, step > 0 === passesIt ? "after" : "before", neighbour);
    };
    if (await edit(request, t("didPlace"))) this.focus();
  }

  async #mergeTicked() {
    const ids = [
      ...new Set([...ticked, ...(ticked.size < 2 && this.current ? [this.current.id] : [])]),
    ];
    if (ids.length < 2) return toast(t("tickToMerge"));
    const made = await merge(ids);
    if (!made) return;
    this.#untick();
    this.#select(this.stories.find(({ id }) => id === made.story) ?? this.current);
    this.focus();
  }

  async #relinkTicked(relink) {
    if (await relink([...ticked])) this.#untick();
  }

  #makeExamples() {
    const ids = ticked.size ? [...ticked] : this.current && [this.current.id];
    if (ids) chooseExampleRubric(ids, () => this.#untick());
  }

  #untick() {
    ticked.clear();
    this.#drawTicks();
  }

  #drawTicks() {
    for (const [id, { element }] of this.#cards)
      element.querySelector("input").checked = ticked.has(id);
    const options = { sign: "merge", key: "M", kind: ".primary", disabled: ticked.size < 2 };
    const storylineOf = (id) => this.stories.find((story) => story.id === id)?.storyline ?? id;
    const [first] = ticked;
    const inOne = new Set([...ticked].map(storylineOf)).size === 1;
    const block = this.stories.filter(({ storyline }) => storyline === storylineOf(first));
    const leavesAny = block.length > ticked.size || block[0]?.recap;
    const relinking = (name, relink, sign) =>
      button(t(name), () => this.#relinkTicked(relink), { sign });
    fill(
      this.bar,
      ticked.size > 0 && [
        h("span", {}, t("ticked", ticked.size)),
        button(t("merge"), () => this.#mergeTicked(), options),
        !inOne && relinking("intoOneStoryline", mergeStorylines, "storyline"),
        inOne && leavesAny && relinking("intoOwnStoryline", splitStoryline, "split"),
        button(t("intoExamples"), () => this.#makeExamples(), { sign: "example", key: "E" }),
        button(t("untick"), () => this.#untick(), { sign: "close", key: "Esc", kind: ".bare" }),
      ],
    );
  }
}

const placing = (id, side, neighbour) => ({ kind: "reorder", story: id, [side]: neighbour.id });
