// The examples that rubrics learn from: stories of the draft, and the articles of files.

import { get, queryString, send } from "./api.js";
import { h, refill } from "./dom.js";
import { addExampleFiles } from "./jobs.js";
import { inTurn, poll, state } from "./state.js";
import { button, choose, complain, confirmed, dialog, field, filePicker } from "./widgets.js";
import { form, toast } from "./widgets.js";
import { t } from "./words.js";

const LISTED = 8;
const OTHER = { ru: "Прочее", en: "Other news" };

export const removeExamples = (rubric, id) =>
  send("DELETE", `examples${queryString({ rubric, id })}`);

/** Ask for a rubric, and make the stories its examples. `done` is called once they are. */
export function chooseExampleRubric(stories, done) {
  const add = (rubric) => addStories(stories, rubric, done).catch(complain);
  const choices = state.draft.sections.map(({ name, title, level }) => ({
    label: title,
    level,
    pick: () => add(name),
  }));
  // The section for what matches no rubric is not there while it is empty.
  const other = OTHER[state.draft.language];
  if (!choices.some(({ label }) => label === other))
    choices.push({ label: other, pick: () => add(other) });
  const fresh = { label: `${t("newRubric")}…`, pick: () => askName(add) };
  choose(t("makeExample"), [...choices, fresh], { filter: t("findRubric") });
}

function askName(use) {
  const name = h("input", { required: true });
  const submit = () => {
    element.close();
    use(name.value.trim());
  };
  const footer = h("footer.row", {}, button(t("save"), null, { kind: ".primary", type: "submit" }));
  const element = dialog(
    t("newRubric"),
    form("form.stack", submit, field(t("name"), name), footer),
  );
  name.focus();
}

async function addStories(stories, rubric, done) {
  const { built_in } = await get("examples");
  if (built_in && !(await confirmed(t("adoptQuestion"), t("adoptText"), t("adopt")))) return;
  const { counts } = await inTurn(() => send("POST", "examples", { rubric, stories }));
  const count = counts[rubric] ?? stories.length;
  const action = h("a.button", { href: "#/rubrics" }, t("rubrics"));
  toast(t("didMakeExample", rubric, t("examples", count)), { action });
  done?.();
  poll();
}

/** Upload files as examples of one rubric or, without one, of those that their column names. */
export async function uploadExamples(files, rubric) {
  const { built_in } = await get("examples").catch(() => ({}));
  if (built_in && !(await confirmed(t("replaceQuestion"), t("replaceText"), t("upload")))) return;
  await addExampleFiles(files, rubric);
}

/** One rubric's examples. Returns the element and the function that draws it anew. */
export function examplePanel(rubric) {
  const element = h("section.panel.examples");
  const picker = filePicker(t("addFromFile"), (files) => uploadExamples(files, rubric), {
    multiple: true,
  });
  let limit = LISTED;

  async function remove(id) {
    const question = [t("removeExamplesQuestion"), t("removeExamplesText", rubric), t("remove")];
    if (!id && !(await confirmed(...question))) return;
    await removeExamples(rubric, id).catch(complain);
    poll();
  }

  function showMore() {
    limit *= 5;
    draw().catch(complain);
  }

  async function draw() {
    const { counts, examples } = await get("examples", { rubric, limit: limit + 1 });
    const count = counts[rubric] ?? 0;
    const entry = ({ id, headline }) =>
      h(
        "li.row",
        {},
        h("span.grow", {}, headline),
        button(t("removeExample"), () => remove(id), { sign: "close", kind: ".bare" }),
      );
    refill(
      element,
      h("header.row", {}, h("h2.grow", {}, count ? t("examples", count) : t("noExamples")), picker),
      h("p.muted", {}, t("examplesHint")),
      h("ol.entries", {}, examples.slice(0, limit).map(entry)),
      examples.length > limit && button(t("showMore"), showMore, { kind: ".quiet" }),
      examples.length > 1 && button(t("removeAll"), () => remove(), { kind: ".quiet" }),
    );
  }

  return [element, draw];
}
