// Where news comes in: pasted addresses, and files chosen or dropped on any page.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { addAddresses, addFiles } from "./jobs.js";
import { button, field, filePicker, form } from "./widgets.js";
import { t } from "./words.js";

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
      filePicker(t("chooseFiles"), addFiles, { multiple: true }),
    ),
  );
}

/** Files are news, unless `ownUse` gives the page's `words` for them and its way to `take` them. */
export function acceptDroppedFiles(ownUse) {
  const { body } = document;
  const use = () => ownUse() ?? { words: t("dropHere"), take: addFiles };
  body.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    body.dataset.drop = use().words;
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
    use().take([...event.dataTransfer.files]);
  });
}
