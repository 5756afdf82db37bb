// Downloading the draft or an edition, and publishing.

import { download, send } from "./api.js";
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

/** `path` is "draft" or an edition's, as in "editions/3". */
export const save = (path, format) => download(`${path}/document.${format}`).catch(complain);

export const readingAddress = (path) => `api/${path}/document.html?inline=true`;

export function chooseFormat(path) {
  const formats = Object.entries(FORMATS).map(([format, label]) => ({
    label,
    note: t(`format_${format}`),
    pick: () => save(path, format),
  }));
  const preview = {
    label: t("preview"),
    note: t("inNewTab"),
    pick: () => open(readingAddress(path)),
  };
  choose(t("download"), [...formats, preview]);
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
