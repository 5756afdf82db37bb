// The settings: the document, the schedule, mail, Telegram and alerts.

import { get, send } from "../api.js";
import { fill, h, joined, redraw, refill } from "../dom.js";
import { icon } from "../icons.js";
import { morningLines } from "../morning.js";
import { settingsForm } from "../settings-form.js";
import { poll, state } from "../state.js";
import { button, choose, complain, filePicker, form, heading, toast } from "../widgets.js";
import { moment, t } from "../words.js";

export function settingsPage() {
  const template = h("div.row");
  const schedule = h("div.stack");
  const alerts = h("p.muted");
  const fields = settingsForm({
    document: h("div.field", {}, h("span", {}, t("template")), template),
    schedule,
    mailChannel: trial("mail"),
    telegram: trial("telegram"),
    alerts,
  });
  const notice = h("span.grow", { role: "alert" });
  const revert = () => load(false).catch(complain);
  const bar = h(
    "footer.save-bar.row",
    { hidden: true },
    notice,
    button(t("discard"), revert),
    button(t("save"), null, { kind: ".primary", type: "submit" }),
  );

  function drawBar(error) {
    bar.hidden = !error && !fields.isUnsaved();
    notice.classList.toggle("bad", Boolean(error));
    fill(notice, error ?? t("unsaved"));
  }

  function draw(settings, keepTyped) {
    fields.write(settings, keepTyped);
    drawTemplate(settings.template);
    drawBar();
  }

  const load = async (keepTyped) => draw(await get("settings"), keepTyped);

  /** Resolves to whether it was saved. */
  async function save() {
    try {
      draw(await send("PATCH", "settings", fields.request()));
    } catch (error) {
      const isStale = error.status === 409;
      if (isStale) await load(true).catch(complain);
      drawBar(isStale ? t("settingsChanged") : error.message);
      return false;
    }
    toast(t("saved"));
    poll();
    return true;
  }

  async function changeTemplate(file) {
    const body = file && new FormData();
    body?.append("file", file);
    drawTemplate((await send(file ? "PUT" : "DELETE", "settings/template", body)).template);
    toast(t(file ? "templateSaved" : "saved"));
  }

  const uploadTemplate = ([file]) => changeTemplate(file).catch(complain);

  function drawTemplate(name) {
    refill(
      template,
      name ? h("span.file", {}, icon("draft"), name) : h("span.muted", {}, t("noTemplate")),
      filePicker(t(name ? "replace" : "upload"), uploadTemplate, { accept: ".docx,.dotx" }),
      name && button(t("remove"), () => changeTemplate().catch(complain), { kind: ".quiet" }),
    );
  }

  /** The button for a test message, and its result. What is typed is saved first. */
  function trial(channel) {
    const result = h("span.grow", { role: "status" });
    const say = (look, words) => fill(result, h(`span.${look}`, {}, words));
    const fail = (error) => say("bad", error.message);
    const path = `settings/${channel}/test`;
    const sendTo = async (recipient, label) => {
      say("muted", t("mailing"));
      await send("POST", path, { recipient }).then(() => say("good", t("trialSent", label)), fail);
    };
    const begin = async () => {
      if (fields.isUnsaved() && !(element.reportValidity() && (await save()))) return;
      const choices = (await get(path)).map((recipient) => {
        const label = recipient.replace(/^telegram:/, "");
        return { label, pick: () => sendTo(recipient, label) };
      });
      if (choices.length) choose(t("trialTo"), choices);
      else say("bad", t("noChats"));
    };
    const starter = button(t("trial"), () => begin().catch(fail), { sign: "publish" });
    return h("div.row.trial", {}, starter, result);
  }

  async function watch() {
    const { next_update, last_update, fixed_minutes } = await get("schedule");
    const { failed_sources = [], notes = [] } = last_update?.outcome ?? {};
    const troubles = [
      last_update?.error,
      failed_sources.length > 0 && t("failedSources", failed_sources.length),
      ...notes,
    ].filter(Boolean);
    redraw(schedule, [
      morningLines(state.status.morning),
      troubles.length > 0 && h("p.notice.warn", {}, [t("lastUpdate"), ...troubles].join("\n")),
      next_update && h("p.muted", {}, t("updateNext", moment(next_update))),
      fixed_minutes != null && h("p.muted", {}, t("intervalFixed", fixed_minutes)),
    ]);
  }

  /** The form follows changes that are made elsewhere, unless something is typed in it. */
  async function refresh() {
    const [settings, { objects }] = await Promise.all([
      get("settings"),
      get("objects").catch(() => ({ objects: [] })),
      watch(),
    ]);
    if (!fields.isUnsaved() && settings.version !== fields.version()) draw(settings);
    else drawTemplate(settings.template);
    const names = objects.filter(({ alert }) => alert.length).map(({ name }) => name);
    const words = names.length ? t("alertsAsked", names.join(", ")) : t("noAlertsAsked");
    refill(alerts, joined([words, h("a", { href: "#/objects" }, t("objects"))], " "));
  }

  const element = form("form", save, fields.element, bar);
  element.addEventListener("input", () => drawBar());
  return {
    element: h("div.sheet", {}, heading(t("settings")), element),
    refresh,
    watch,
    isUnsaved: fields.isUnsaved,
    drop: { words: t("dropTemplate"), take: uploadTemplate },
  };
}
