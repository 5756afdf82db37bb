// The keys and buttons that edit one story.

import { h } from "./dom.js";
import { annotate, chooseRubric, keep, retitle, toggleHidden, togglePinned } from "./edits.js";
import { chooseExampleRubric } from "./examples.js";
import { chooseStorylineEdit, toggleStorylineHidden } from "./storyline-edits.js";
import { toggleTop } from "./top-stories.js";
import { button } from "./widgets.js";
import { t } from "./words.js";

const isLeftOutAsJunk = ({ kind, shown, hidden }) => kind !== "news" && !shown && !hidden;
const makeExample = ({ id }) => chooseExampleRubric([id]);

/** The keys that edit whichever story `current` gives. */
export function editingKeys(current) {
  const onCurrent = (action) => () => current() && action(current());
  return {
    a: onCurrent(annotate),
    e: onCurrent(makeExample),
    g: onCurrent(toggleTop),
    h: onCurrent(toggleHidden),
    "Shift+h": onCurrent(toggleStorylineHidden),
    i: onCurrent((story) => isLeftOutAsJunk(story) && keep(story)),
    l: onCurrent(chooseStorylineEdit),
    p: onCurrent(togglePinned),
    r: onCurrent(chooseRubric),
    t: onCurrent(retitle),
    v: onCurrent(({ url }) => url && open(url, "_blank", "noopener,noreferrer")),
  };
}

export function keepButton(story) {
  const options = { key: "I", kind: ".quiet.keep" };
  return isLeftOutAsJunk(story) && button(t("keep"), () => keep(story), options);
}

export function editingTools(story, ...more) {
  const tool = (label, action, sign, key, attributes) =>
    button(t(label), () => action(story), { sign, key, kind: ".bare", ...attributes });
  return h(
    "div.tools",
    {},
    tool("pin", togglePinned, "pin", "P", { "aria-pressed": String(story.pinned) }),
    tool(story.top ? "leaveTop" : "joinTop", toggleTop, "top", "G"),
    tool("retitle", retitle, "retitle", "T"),
    tool("annotate", annotate, "annotate", "A"),
    tool("move", chooseRubric, "move", "R"),
    tool("storyline", chooseStorylineEdit, "storyline", "L"),
    tool("makeExample", makeExample, "example", "E"),
    more,
    story.hidden
      ? tool("unhide", toggleHidden, "show", "H")
      : tool("hide", toggleHidden, "hide", "H"),
  );
}
