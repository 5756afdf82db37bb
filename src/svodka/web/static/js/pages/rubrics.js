// The list of rubrics beside the form for one of them.

import { get, send } from "../api.js";
import { fill, h, refill } from "../dom.js";
import { rubricForm } from "../rubric-form.js";
import { find, listed, nest, take } from "../rubric-tree.js";
import { poll } from "../state.js";
import { button, complain, confirmed, heading, toast } from "../widgets.js";
import { t } from "../words.js";

export function rubricsPage() {
  const list = h("ol.rubric-list");
  const editor = h("div");
  let file;
  // The names of the open rubric's parents and its own; empty for a new one.
  let openPath;

  /** The change is made to the file as it is now, so other tabs' rubrics stay. */
  async function change(apply) {
    const { rubrics, text } = await get("rubrics");
    const root = { rubric: rubrics };
    apply(root);
    file = await send("PUT", "rubrics", { rubrics: root.rubric, previous: text });
    drawList();
    poll();
  }

  async function save(rubric, parentPath) {
    await change((root) => nest(root, openPath, parentPath, rubric));
    open([...parentPath, rubric.name]);
    toast(t("saved"));
  }

  async function remove() {
    if (
      !(await confirmed(
        t("removeRubricQuestion"),
        t("removeRubricText", openPath.at(-1)),
        t("remove"),
      ))
    )
      return;
    await change((root) => take(root, openPath));
    open([]);
  }

  const shift = (path, step) =>
    change((root) => {
      const { siblings, place, rubric } = take(root, path);
      if (rubric) siblings.splice(Math.max(0, place + step), 0, rubric);
    }).catch(complain);

  function open(path) {
    openPath = path;
    drawList();
    fill(editor, rubricForm({ rubric: file.rubrics }, path, save, remove));
    editor.querySelector(path.length ? "textarea" : "input").focus();
  }

  function drawList() {
    const root = { rubric: file.rubrics };
    const item = (path) => {
      const { name, query, any, all } = find(root, path);
      const isOpen = JSON.stringify(path) === JSON.stringify(openPath);
      const words = [query, any, all].flat().filter(Boolean).join(", ");
      const attributes = {
        type: "button",
        "aria-current": isOpen && "true",
        onclick: () => open(path),
      };
      const shifter = (sign, step) =>
        button(t(sign), () => shift(path, step), { sign, kind: ".bare" });
      return h(
        "li",
        { style: { marginLeft: `${path.length - 1}rem` } },
        h(
          "button.choice",
          attributes,
          h("span", {}, String(name)),
          h("small", {}, words || t("headingOnly")),
        ),
        isOpen && [shifter("up", -1), shifter("down", 1)],
      );
    };
    refill(list, listed(root).map(item));
  }

  /** The form is drawn once: what is typed in it outlasts changes to the workspace. */
  async function refresh() {
    file = await get("rubrics");
    if (openPath) drawList();
    else open(listed({ rubric: file.rubrics })[0] ?? []);
  }

  const focus = () => openPath?.length || editor.querySelector("input")?.focus();
  const adding = button(t("newRubric"), () => open([]), { sign: "add" });
  const desk = h("div.rubric-desk", {}, list, editor);
  return {
    element: h("div.sheet", {}, heading(t("rubrics"), t("rubricsNote"), adding), desk),
    refresh,
    focus,
  };
}
