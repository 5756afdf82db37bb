// Downloading the draft or an edition, and publishing.

import { download, queryString, send } from "./api.js";
import { go } from "./route.js";
import { poll, state } from "./state.js";
import { choose, complain, confirmed, toast } from "./widgets.js";
import { t } from "./words.js";

const FORMATS = {
  docx: "Word",
  pdf: "PDF",
  html: "HTML",
  xlsx: "Excel",
  md: "Markdown",
  json: "JSON",
  atom: "Atom",
};

/** `path` is "draft", "report" or an edition's, as in "editions/3". */
export const save = (path, format, values) =>
  download(`${path}/document.${format}${queryString(values)}`).catch(complain);

export const readingAddress = (path, values) =>
  `api/${path}/document.html${queryString({ ...values, inline: true })}`;

export const chooseFormat = (path) => offer(path, {}, FORMATS, "download");

/** `dates` are the period's `since` and `until`. */
export function chooseReportFormat(dates) {
  const { atom, ...formats } = FORMATS;
  offer("report", dates, formats, "downloadReport");
}

function offer(path, values, formats, title) {
  const choices = Object.entries(formats).map(([format, label]) => ({
    label,
    note: t(`format_${format}`),
    pick: () => save(path, format, values),
  }));
  const preview = {
    label: t("preview"),
    note: t("inNewTab"),
    pick: () => open(readingAddress(path, values)),
  };
  choose(t(title), [...choices, preview]);
}

export async function publish() {
  const { version, total } = state.draft;
  if (!(await confirmed(t("publishQuestion"), t("publishText", total), t("publish")))) return;
  try {
    toast(t("publishing"));
    const edition = await send("POST", "editions", { version });
    toast(t("published", edition.number));
    go({ page: "editions" });
  } catch (error) {
    complain(error.status === 409 ? new Error(t("draftChanged")) : error);
  }
  poll();
}
