// One rubric's name, place and query, with what the query finds in the draft as it is typed.

import { h } from "./dom.js";
import { examplePanel } from "./examples.js";
import { querySyntax } from "./help.js";
import { livePreview } from "./preview.js";
import { mistakeNotice } from "./query-field.js";
import { find, listed } from "./rubric-tree.js";
import { button, complain, field, form } from "./widgets.js";
import { t } from "./words.js";

const WORD_LISTS = ["any", "all", "none"];

/** Returns the form, with functions that say whether it has anything unsaved and draw its examples. */
export function rubricForm(root, path, save, remove) {
  const rubric = path.length ? find(root, path) : {};
  const isInside = (other) => path.length > 0 && path.every((name, level) => other[level] === name);
  const parents = [[], ...listed(root).filter((other) => !isInside(other))];
  const option = (other) =>
    h(
      "option",
      { selected: other.join("\n") === path.slice(0, -1).join("\n") },
      other.join(" / ") || t("noParent"),
    );

  const name = h("input", { value: rubric.name, required: true });
  const parent = h("select", {}, parents.map(option));
  const query = h(
    "textarea",
    { rows: 3, spellcheck: "false", placeholder: t("queryExample") },
    rubric.query,
  );
  // Word lists are shown where the file has them; a new rubric needs only the query.
  const lists = WORD_LISTS.filter((key) => key in rubric).map((key) => [
    key,
    h("textarea", { rows: 2 }, [rubric[key]].flat().join(", ")),
  ]);
  const [notice, showMistake] = mistakeNotice(query);

  function conditions() {
    const typed = [["query", query], ...lists].filter(([, control]) => control.value.trim());
    return Object.fromEntries(typed.map(([key, { value }]) => [key, value]));
  }

  function request() {
    const parentPath = parents[parent.selectedIndex];
    const above = parentPath.map((_, level) => ({
      ...find(root, parentPath.slice(0, level + 1)),
      rubric: undefined,
    }));
    return Object.keys(conditions()).length > 0 && { rubrics: [...above, conditions()] };
  }

  const [preview, previewSoon] = livePreview({
    path: "rubrics/preview",
    request,
    title: "matches",
    hint: "previewHint",
    showMistake,
  });
  const [examples, drawExamples] = path.length ? examplePanel(path.join(" / ")) : [];

  const firstParent = parent.selectedIndex;
  const changed = () =>
    [["name", name], ["query", query], ...lists].filter(
      ([, { value, defaultValue }]) => value !== defaultValue,
    );
  const isUnsaved = () => changed().length > 0 || parent.selectedIndex !== firstParent;

  /** An emptied field is undefined, which takes it out of the file. */
  async function submit() {
    const fields = changed().map(([key, { value }]) => [key, value.trim() || undefined]);
    await save(Object.fromEntries(fields), parents[parent.selectedIndex]).catch(showMistake);
  }

  const element = form(
    "form.stack",
    submit,
    h("div.pair", {}, field(t("name"), name), parents.length > 1 && field(t("parent"), parent)),
    field(t("query"), query),
    lists.map(([key, control]) => field(t(key), control)),
    notice,
    h(
      "div.row",
      {},
      button(t("save"), null, { kind: ".primary", type: "submit" }),
      path.length > 0 && button(t("remove"), () => remove().catch(complain)),
    ),
    querySyntax(),
    examples,
    preview,
  );
  element.addEventListener("input", ({ target }) => target === name || previewSoon());
  return { element, isUnsaved, drawExamples };
}
