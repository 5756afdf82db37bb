// The lists of shortcuts and of the query language's forms.

import { h, joined } from "./dom.js";
import { dialog } from "./widgets.js";
import { t } from "./words.js";

const SHORTCUTS = {
  nextOrPrevious: "J K",
  openStory: "Enter",
  openOriginal: "V",
  close: "Esc",
  headlinesOnly: "C",
  hide: "H",
  hideStoryline: "Shift+H",
  keep: "I",
  pin: "P",
  joinTop: "G",
  retitle: "T",
  annotate: "A",
  move: "R",
  storyline: "L",
  makeExample: "E",
  downOrUp: "Shift+J Shift+K",
  tick: "X",
  merge: "M",
  splitTicked: "S",
  answerDoubt: "Y N",
  correctTone: "− 0 +",
  correctRole: "M",
  undoLast: "U Ctrl+Z",
  download: "D",
  search: "/",
  pages: "1–9",
};

export function showShortcuts() {
  const row = ([name, keys]) =>
    h(
      "div",
      {},
      h("dt", {}, t(name)),
      h(
        "dd",
        {},
        joined(
          keys.split(" ").map((key) => h("kbd", {}, key)),
          " ",
        ),
      ),
    );
  dialog(
    t("shortcuts"),
    h("dl.shortcuts", {}, Object.entries(SHORTCUTS).map(row)),
    h("p.muted", {}, t("shortcutsNote")),
  );
}

export function querySyntax() {
  const row = (line) => {
    const [example, meaning] = line.split(" → ");
    return [h("dt", {}, h("code", {}, example)), h("dd", {}, meaning)];
  };
  return h(
    "details",
    {},
    h("summary", {}, t("syntax")),
    h("dl.syntax", {}, t("syntaxLines").split("\n").map(row)),
  );
}
