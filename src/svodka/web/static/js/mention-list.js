// An object's mentions, each with the buttons and keys that correct its tone and role.

import { send } from "./api.js";
import { origin, storyLink } from "./card.js";
import { TONES } from "./chart.js";
import { arrange, h, joined, marked } from "./dom.js";
import { openStory, route } from "./route.js";
import { inTurn, postponeComposing } from "./state.js";
import { button, complain, toast } from "./widgets.js";
import { t } from "./words.js";

const TONE_KEYS = { negative: "−", neutral: "0", positive: "+" };

export class MentionList {
  element = h("div.mentions");
  mentions = [];
  #currentId;
  #rows = new Map();
  // Corrected ones stay in the list, although its filter may no longer take them.
  #corrected = new Set();
  // For each correction, the mention and the values that take it back.
  #history = [];
  #onCorrected;

  constructor(onCorrected) {
    this.#onCorrected = onCorrected;
  }

  get current() {
    return this.mentions.find(({ id }) => id === this.#currentId);
  }

  keys = {
    j: () => this.#step(1),
    k: () => this.#step(-1),
    "-": () => this.#correct(this.current, () => ({ tone: "negative" })),
    0: () => this.#correct(this.current, () => ({ tone: "neutral" })),
    "+": () => this.#correct(this.current, () => ({ tone: "positive" })),
    "=": () => this.keys["+"](),
    m: () => this.#correct(this.current, otherRole),
    a: () => this.#correct(this.current, () => ({ tone: null, role: null })),
    u: () => this.#undo(),
    "Ctrl+z": () => this.#undo(),
    v: () => this.current?.origin.url && open(this.current.origin.url, "_blank", "noopener"),
    Enter: () => this.current && openStory(this.current.story),
  };

  /** The ids of those to fetch whatever the filter says. */
  get kept() {
    return [...this.#corrected];
  }

  forget() {
    this.#corrected.clear();
    this.#currentId = null;
  }

  show(mentions) {
    const hadFocus = this.element.contains(document.activeElement);
    const rows = mentions.map((mention) => {
      const json = JSON.stringify(mention);
      const old = this.#rows.get(mention.id);
      return [mention.id, old?.json === json ? old : { json, element: this.#draw(mention) }];
    });
    [this.mentions, this.#rows] = [mentions, new Map(rows)];
    arrange(
      this.element,
      rows.map(([, { element }]) => element),
    );
    this.#select(this.current);
    if (hadFocus && !this.element.contains(document.activeElement)) this.focus();
  }

  focus() {
    this.#rows.get(this.#currentId)?.element.focus({ preventScroll: true });
  }

  #draw(mention) {
    const { headline, sentence, start, end, tone, tone_source, role, role_corrected } = mention;
    const toneButton = (name) =>
      button(t(name), () => this.#correct(mention, () => ({ tone: name })), {
        key: TONE_KEYS[name],
        kind: `.${name}`,
        "aria-pressed": String(name === tone),
      });
    const named = marked(sentence, [[start, end]]);
    const isHeadline = sentence.startsWith(headline.replace(/…$/, ""));
    const isCorrected = tone_source === "user" || role_corrected;
    const restore = () => this.#correct(mention, () => ({ tone: null, role: null }));
    return h(
      `article.mention.${tone}`,
      { tabindex: -1, "aria-label": headline, onclick: () => this.#select(mention) },
      h("h3", {}, storyLink(mention.story, isHeadline ? named : headline)),
      !isHeadline && h("p.annotation", {}, named),
      h("p.byline", {}, joined([origin(mention.origin), mention.reprint && t("reprint")])),
      h(
        "div.row",
        {},
        h("div.switch", { role: "group", "aria-label": t("tone") }, TONES.map(toneButton)),
        button(t(`role_${role}`), () => this.#correct(mention, otherRole), {
          key: "M",
          kind: ".role",
        }),
        isCorrected
          ? button(t("restoreGuess"), restore, { sign: "undo", key: "A", kind: ".quiet" })
          : h("small", {}, t(`source_${tone_source}`)),
      ),
    );
  }

  #select(mention) {
    this.element.querySelector(".current")?.classList.remove("current");
    this.#currentId = mention?.id;
    this.#rows.get(mention?.id)?.element.classList.add("current");
  }

  #step(step) {
    const next = this.mentions[this.current ? this.mentions.indexOf(this.current) + step : 0];
    if (!next) return;
    this.#select(next);
    this.focus();
    this.#rows.get(next.id).element.scrollIntoView({ block: "nearest" });
    if (route().story) openStory(next.story);
  }

  /** `change` is given the mention as the corrections before this one have left it. */
  #correct(mention, change) {
    if (!mention) return toast(t("chooseMention"));
    inTurn(async () => {
      const now = this.mentions.find(({ id }) => id === mention.id) ?? mention;
      const before = {
        tone: now.tone_source === "user" ? now.tone : null,
        role: now.role_corrected ? now.role : null,
      };
      await this.#save(now, change(now));
      this.#history.push([now, before]);
    }).catch(complain);
  }

  #undo() {
    inTurn(async () => {
      const last = this.#history.pop();
      if (last) await this.#save(...last);
      toast(t(last ? "undone" : "nothingToUndo"));
    }).catch(complain);
  }

  async #save({ id, object }, values) {
    postponeComposing();
    await send("POST", "corrections", { id, object, ...values });
    this.#corrected.add(id);
    await this.#onCorrected();
  }
}

const otherRole = ({ role }) => ({ role: role === "main" ? "passing" : "main" });
