// The bar above every page, and the line of progress below it.

import { chooseFormat, publish } from "./documents.js";
import { fill, h } from "./dom.js";
import { canUndo, undo } from "./edits.js";
import { update } from "./jobs.js";
import { openSidebar } from "./sidebar.js";
import { state } from "./state.js";
import { button } from "./widgets.js";
import { clock, number, t, translated } from "./words.js";

const title = h("b");
const schedule = h("small");
const undoing = button(t("undoLast"), undo, { sign: "undo", key: "U", kind: ".bare" });
const updating = button(t("update"), update, { sign: "update" });
const downloading = button(t("download"), () => chooseFormat("draft"), { sign: "download", key: "D" });
const publishing = button(t("publish"), publish, { sign: "publish", kind: ".primary" });

fill(
  document.getElementById("toolbar"),
  button(t("menu"), openSidebar, { sign: "menu", kind: ".bare.opener" }),
  h("span.grow", {}, title, schedule),
  undoing,
  updating,
  downloading,
  publishing,
);

const line = document.getElementById("status");
const step = h("span");
const count = h("span.muted", { "aria-hidden": "true" });
const progress = h("progress", { "aria-label": t("progress") });

export function drawToolbar() {
  const { status, draft, isNew, failure } = state;
  const job = status?.job;
  document.title = title.textContent = draft?.title ?? t("product");
  schedule.textContent = status?.next_update ? ` · ${t("nextUpdate", clock(status.next_update))}` : "";
  undoing.disabled = !canUndo();
  updating.disabled = Boolean(job);
  updating.classList.toggle("busy", Boolean(job));
  downloading.disabled = publishing.disabled = !draft || isNew;

  if (failure) fill(line, h("span.bad", {}, failure.message));
  else if (job) drawProgress(job);
  else fill(line);
}

function drawProgress({ step: name, done, total }) {
  if (!progress.isConnected) fill(line, progress, step, count);
  const text = `${name ? translated(name) : t("working")}…`;
  if (step.textContent !== text) step.textContent = text;
  count.textContent = done ? [done, total].filter(Boolean).map(number).join(" / ") : "";
  if (total) progress.value = done / total;
  else progress.removeAttribute("value");
}
