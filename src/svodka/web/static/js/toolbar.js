// The bar above every page, with the progress of long work.

import { chooseFormat, publish } from "./documents.js";
import { fill, h, redraw } from "./dom.js";
import { canUndo, undo } from "./edits.js";
import { update } from "./jobs.js";
import { morningFailure } from "./morning.js";
import { openSidebar } from "./sidebar.js";
import { state } from "./state.js";
import { button } from "./widgets.js";
import { clock, moment, number, t } from "./words.js";

const toolbar = document.getElementById("toolbar");
const title = h("b");
const activity = h("small", { role: "status" });
const count = h("small");
const progress = h("progress", { "aria-label": t("progress") });
const undoing = button(t("undoLast"), undo, { sign: "undo", key: "U", kind: ".bare" });
const updating = button(t("update"), update, { sign: "update", kind: ".updating" });
const downloading = button(t("download"), () => chooseFormat("draft"), {
  sign: "download",
  key: "D",
});
const publishing = button(t("publish"), publish, { sign: "publish", kind: ".primary" });

fill(
  toolbar,
  button(t("menu"), openSidebar, { sign: "menu", kind: ".bare.opener" }),
  h("span.grow", {}, title, activity, count),
  undoing,
  updating,
  downloading,
  publishing,
  progress,
);

export function drawToolbar() {
  const { status, draft, isNew, failure } = state;
  const job = status?.job;
  document.title = title.textContent = draft?.title ?? t("product");
  undoing.disabled = !canUndo();
  updating.disabled = Boolean(job);
  downloading.disabled = publishing.disabled = !draft || isNew;
  toolbar.classList.toggle("busy", Boolean(job));
  progress.hidden = !job;
  if (job?.total) progress.value = job.done / job.total;
  else progress.removeAttribute("value");

  const planned = [
    status?.next_update && t("nextUpdate", clock(status.next_update)),
    status?.morning.next && t("nextEdition", moment(status.morning.next)),
  ]
    .filter(Boolean)
    .join(" · ");
  redraw(activity, job ? `${job.step || t("working")}…` : planned);
  redraw(count, job?.done && !job.total ? ` ${number(job.done)}` : "");
  const missed = status && morningFailure(status.morning);
  const details = h("a", { href: "#/editions" }, t("details"));
  redraw(document.getElementById("failure"), failure?.message ?? (missed && [missed, details]));
}
