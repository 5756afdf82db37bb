// The list of rubrics beside the form for one of them.

import { get, send } from "../api.js";
import { h, isEqual, joined, refill } from "../dom.js";
import { examplePanel, removeExamples, uploadExamples } from "../examples.js";
import { rubricForm } from "../rubric-form.js";
import { find, listed, nest, take } from "../rubric-tree.js";
import { poll, state } from "../state.js";
import { button, complain, confirmed, filePicker, heading, listItem } from "../widgets.js";
import { mayDiscard, toast } from "../widgets.js";
import { t } from "../words.js";

export function rubricsPage() {
  const list = h("ol.rubric-list");
  const editor = h("div");
  let file;
  // The number of each rubric's examples.
  let counts = {};
  // The names of the open rubric's parents and its own; empty for a new one.
  let openPath;
  // The open rubric as it was when its form was drawn, and the form.
  let opened, form;

  /** The change is made to the file as it is now, so other tabs' rubrics stay. */
  async function change(apply) {
    const { rubrics, text } = await get("rubrics");
    const root = { rubric: rubrics };
    apply(root);
    file = await send("PUT", "rubrics", { rubrics: root.rubric, previous: text });
    ({ counts } = await get("examples"));
    drawList();
    poll();
  }

  /** A field that was also changed elsewhere is replaced only by a second save. */
  async function save(fields, parentPath) {
    await change((root) => {
      const [before, now] = [opened, ownFields(root, openPath)];
      const clashes = Object.keys(fields).filter((key) => !isEqual(before[key], now[key]));
      if (now.name === undefined) Object.assign(fields, { ...before, ...fields });
      else if (clashes.length) {
        opened = now;
        throw new Error(t("rubricChanged", clashes.map((key) => now[key]).join("; ")));
      }
      nest(root, openPath, parentPath, fields);
    });
    open([...parentPath, fields.name ?? openPath.at(-1)]);
    toast(t("saved"));
  }

  const isUnsaved = () => Boolean(form?.isUnsaved());

  async function choose(path) {
    if (!isUnsaved() || (await mayDiscard())) open(path);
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
    await removeExamples(openPath.join(" / "));
    await change((root) => take(root, openPath));
    open([]);
  }

  const shift = (path, step) =>
    change((root) => {
      const { siblings, place, rubric } = take(root, path);
      if (rubric) siblings.splice(Math.max(0, place + step), 0, rubric);
    }).catch(complain);

  function open(path) {
    drawForm(path);
    editor.querySelector(path.length ? "textarea" : "input")?.focus();
  }

  function drawForm(path) {
    const root = { rubric: file.rubrics };
    [openPath, opened] = [path, ownFields(root, path)];
    form = find(root, path) ? rubricForm(root, path, save, remove) : examplesOnly(path[0]);
    form.drawExamples?.().catch(complain);
    drawList();
    refill(editor, form.element);
  }

  function drawList() {
    const root = { rubric: file.rubrics };
    const item = (path) => {
      const { name, query, any, all } = find(root, path) ?? { name: path[0] };
      const [examples, section] = [counts[path.join(" / ")], sectionOf(path)];
      const note = [
        section && t("stories", section.shown + section.rest),
        examples > 0 && t("examples", examples),
        [query, any, all].flat().filter(Boolean).join(", "),
      ];
      return listItem(String(name), joined(examples || note[2] ? note : [t("headingOnly")]), {
        isOpen: isEqual(path, openPath),
        choose: () => choose(path),
        shift: find(root, path) && ((step) => shift(path, step)),
        level: path.length,
      });
    };
    const paths = listed(root);
    // Examples may name a rubric that the file lacks, such as «Прочее».
    const isUnlisted = (name) => !paths.some((path) => path.join(" / ") === name);
    const unlisted = Object.keys(counts).filter(isUnlisted);
    refill(list, [...paths, ...unlisted.map((name) => [name])].map(item));
  }

  /** The form follows changes that are made elsewhere, unless something is typed in it. */
  async function refresh() {
    [file, { counts }] = await Promise.all([get("rubrics"), get("examples")]);
    const root = { rubric: file.rubrics };
    if (!openPath) return open(listed(root)[0] ?? []);
    if (!isUnsaved() && !isEqual(opened, ownFields(root, openPath)))
      return drawForm(find(root, openPath) ? openPath : []);
    drawList();
    await form.drawExamples?.();
  }

  const focus = () => openPath?.length || editor.querySelector("input")?.focus();
  const adding = button(t("newRubric"), () => choose([]), { sign: "add" });
  const uploading = filePicker(t("uploadExamples"), uploadExamples, { multiple: true });
  const desk = h("div.rubric-desk", {}, list, editor);
  return {
    element: h("div.sheet", {}, heading(t("rubrics"), t("rubricsNote"), uploading, adding), desk),
    refresh,
    focus,
    isUnsaved,
    drop: { words: t("dropExamples"), take: uploadExamples },
  };
}

function examplesOnly(name) {
  const [element, drawExamples] = examplePanel(name);
  return { element, drawExamples, isUnsaved: () => false };
}

const sectionOf = (path) => state.draft.sections.find(({ name }) => name === path.join(" / "));
const ownFields = (root, path) => ({ ...find(root, path), rubric: undefined });
