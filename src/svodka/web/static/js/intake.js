// Where news comes in: pasted addresses, and files chosen or dropped on any page.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { addAddresses, addFiles } from "./jobs.js";
import { state } from "./state.js";
import { button, complain, field, form } from "./widgets.js";
import { t } from "./words.js";

function upload(files) {
  const size = files.reduce((sum, file) => sum + file.size, 0);
  const limit = state.status.upload_bytes;
  if (size > limit) complain(new Error(t("tooLarge", limit / 2 ** 20)));
  else if (files.length) addFiles(files);
}

export function intake() {
  const placeholder = "https://outlet.example/rss\noutlet.example\nt.me/channel";
  const addresses = h("textarea", { rows: 4, required: true, spellcheck: "false", placeholder });
  const add = button(t("addAndCollect"), null, { kind: ".primary", type: "submit" });
  const submit = async () => {
    add.disabled = true;
    const typed = addresses.value.split(/[,;]?\s+/).filter(Boolean);
    if (await addAddresses(typed)) addresses.value = "";
    add.disabled = false;
  };
  const onchange = () => {
    upload([...picker.files]);
    picker.value = "";
  };
  const picker = h("input", {
    type: "file",
    multiple: true,
    hidden: true,
    "aria-label": t("chooseFiles"),
    onchange,
  });
  return h(
    "div.intake",
    {},
    form("form.stack", submit, field(t("addresses"), addresses), add),
    h(
      "div.dropzone",
      {},
      icon("upload"),
      h("span", {}, t("dropFiles")),
      h("small", {}, t("fileKinds")),
      button(t("chooseFiles"), () => picker.click()),
      picker,
    ),
  );
}

export function acceptDroppedFiles() {
  const { body } = document;
  body.dataset.drop = t("dropHere");
  body.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    body.classList.add("dropping");
  });
  body.addEventListener(
    "dragleave",
    (event) => event.relatedTarget || body.classList.remove("dropping"),
  );
  body.addEventListener("drop", (event) => {
    body.classList.remove("dropping");
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    upload([...event.dataTransfer.files]);
  });
}
