// The organisations, persons and products that are followed, beside the form for one of them.

import { get, send } from "../api.js";
import { h, isEqual, refill } from "../dom.js";
import { querySyntax } from "../help.js";
import { livePreview } from "../preview.js";
import { mistakeNotice } from "../query-field.js";
import { address } from "../route.js";
import { poll } from "../state.js";
import { button, checks, complain, confirmed, field, form, heading } from "../widgets.js";
import { listItem, mayDiscard, toast } from "../widgets.js";
import { t } from "../words.js";

const ALERTS = ["any", "negative", "surge"];

export function objectsPage() {
  const list = h("ol.rubric-list");
  const editor = h("div");
  let objects;
  // The open object as it was when its form was drawn, which is null for a new one, and the form.
  let opened, openForm;

  const placeIn = (all) => all.findIndex(({ name }) => name === opened?.name);

  /** The change is made to the file as it is now, so other tabs' objects stay. */
  async function change(apply) {
    const now = await get("objects");
    apply(now.objects, placeIn(now.objects));
    ({ objects } = await send("PUT", "objects", { objects: now.objects, previous: now.text }));
    drawList();
    poll();
  }

  /** An object that was also changed elsewhere is replaced only by a second save. */
  async function save(typed) {
    let saved;
    await change((all, place) => {
      if (place >= 0 && !isEqual(all[place], opened)) {
        opened = all[place];
        throw new Error(t("objectChanged", opened.query));
      }
      saved = place < 0 ? all.length : place;
      all[saved] = typed;
    });
    open(objects[saved]);
    const href = address({ page: "report", object: opened.name });
    toast(t("saved"), { action: h("a.button", { href }, t("openReport")) });
  }

  async function remove() {
    if (
      !(await confirmed(t("removeObjectQuestion"), t("removeObjectText", opened.name), t("remove")))
    )
      return;
    await change((all, place) => place >= 0 && all.splice(place, 1));
    open(objects[0] ?? null);
  }

  const shift = (step) =>
    change(
      (all, place) =>
        place >= 0 && all.splice(Math.max(0, place + step), 0, ...all.splice(place, 1)),
    ).catch(complain);

  const isUnsaved = () => Boolean(openForm?.isUnsaved());

  async function choose(object) {
    if (isUnsaved() && !(await mayDiscard())) return;
    open(object);
    editor.querySelector(object ? "textarea" : "input").focus();
  }

  function open(object) {
    [opened, openForm] = [object, objectForm(object, save, remove)];
    drawList();
    refill(editor, openForm.element);
  }

  function drawList() {
    const item = (object, place) =>
      listItem([object.name, !place && h("span.tag", {}, t("ownObject"))], object.query, {
        isOpen: object.name === opened?.name,
        choose: () => choose(object),
        shift,
      });
    refill(list, objects.map(item));
  }

  /** The form follows changes that are made elsewhere, unless something is typed in it. */
  async function refresh() {
    ({ objects } = await get("objects"));
    const now = objects[placeIn(objects)] ?? null;
    if (!openForm) open(objects[0] ?? null);
    else if (isUnsaved() || isEqual(opened, now)) drawList();
    else open(now);
  }

  const adding = button(t("newObject"), () => choose(null), { sign: "add" });
  const desk = h("div.rubric-desk", {}, list, editor);
  return {
    element: h("div.sheet", {}, heading(t("objects"), t("objectsNote"), adding), desk),
    refresh,
    focus: () => opened || editor.querySelector("input")?.focus(),
    isUnsaved,
  };
}

function objectForm(object, save, remove) {
  const name = h("input", { value: object?.name, required: true });
  const query = h(
    "textarea",
    { rows: 2, required: true, spellcheck: "false", placeholder: t("objectExample") },
    object?.query,
  );
  const alerts = checks(
    t("alertWhen"),
    ALERTS.map((kind) => [kind, t(`alert_${kind}`)]),
  );
  alerts.write(object?.alert ?? []);
  const typed = () => ({ name: name.value, query: query.value, alert: alerts.read() });
  const untouched = typed();
  const [notice, showMistake] = mistakeNotice(query);
  const [preview, previewSoon] = livePreview({
    path: "objects/preview",
    request: () => query.value.trim() && { name: name.value.trim() || "?", query: query.value },
    title: "inLastWeek",
    hint: "objectHint",
    showMistake,
  });

  // Until it is changed by hand, the query is the name as a phrase.
  let suggested = "";
  name.addEventListener("input", () => {
    if (query.value !== suggested) return;
    const words = name.value.replace(/[«»"“”]/g, "").trim();
    query.value = suggested = words && (/^[\p{L}\d]+$/u.test(words) ? words : `"${words}"`);
    previewSoon();
  });
  query.addEventListener("input", previewSoon);

  const element = form(
    "form.stack",
    () => save(typed()).catch(showMistake),
    field(t("name"), name),
    field(t("query"), query),
    notice,
    querySyntax(),
    alerts.element,
    h("p.muted", {}, t("alertsNote"), " ", h("a", { href: "#/settings" }, t("settings"))),
    h(
      "div.row",
      {},
      button(t("save"), null, { kind: ".primary", type: "submit" }),
      object && button(t("remove"), () => remove().catch(complain)),
    ),
    preview,
  );
  return { element, isUnsaved: () => !isEqual(typed(), untouched) };
}
