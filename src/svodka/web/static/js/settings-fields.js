// The controls of the settings. Each has an `element`, and can `read` and `write` its value.

import { h } from "./dom.js";
import { field } from "./widgets.js";
import { t } from "./words.js";

const labelled = (label, input, read, write) => ({
  element: field(t(label), input),
  input,
  read,
  write,
});

/** An empty one reads as `empty`. */
export function text(label, attributes, empty = null) {
  const input = h("input", { spellcheck: "false", autocapitalize: "off", ...attributes });
  const typed = () => (input.type === "number" ? input.valueAsNumber : input.value.trim());
  return labelled(
    label,
    input,
    () => (input.value.trim() ? typed() : empty),
    (value) => (input.value = value === empty ? "" : value),
  );
}

/** `options` are values with their labels. Any other value is added to them as it is written. */
export function select(label, options, labelOf = String) {
  const input = h("select");
  const write = (value) => {
    if (!options.some(([own]) => own === value)) options = [...options, [value, labelOf(value)]];
    input.replaceChildren(...options.map(([, words]) => h("option", {}, words)));
    input.selectedIndex = options.findIndex(([own]) => own === value);
  };
  return labelled(label, input, () => options[input.selectedIndex][0], write);
}

/** A list, typed with one of the `separators` between its items. */
export function lines(label, placeholder, separators = /\n/) {
  const input = h("textarea", { rows: 2, placeholder, spellcheck: "false", autocapitalize: "off" });
  const read = () =>
    input.value
      .split(separators)
      .map((line) => line.replace(/^\s+|[\s,;]+$/g, ""))
      .filter(Boolean);
  return labelled(label, input, read, (value) => (input.value = [value ?? []].flat().join("\n")));
}

/** Who gets alerts: null for those who get editions, or else a list, which may be empty. */
export function alertRecipients(label, others) {
  const who = select(
    label,
    ["same", "others", "nobody"].map((name) => [name, t(`alerts_${name}`)]),
  );
  const showOthers = () => {
    others.input.required = who.read() === "others";
    others.element.hidden = !others.input.required;
  };
  who.input.addEventListener("input", showOthers);
  return {
    element: h("div.stack", {}, who.element, others.element),
    read: () => ({ same: null, others: others.read(), nobody: [] })[who.read()],
    write(value) {
      others.write(value);
      who.write(value == null ? "same" : others.read().length ? "others" : "nobody");
      showOthers();
    },
  };
}

/** The time of the morning edition, with the box that turns it on; null while that is off. */
export function morningTime(days, onTurnedOn) {
  const box = h("input", { type: "checkbox" });
  const time = text("morningTime", { type: "time" });
  const details = h("div.row.when", {}, time.element, days);
  const showDetails = () => (details.hidden = !(time.input.required = box.checked));
  box.addEventListener("input", () => {
    showDetails();
    if (box.checked) onTurnedOn();
  });
  return {
    element: h("div.stack", {}, h("label.check", {}, box, t("morningOn")), details),
    read: () => (box.checked ? time.read() : null),
    write(value) {
      box.checked = value != null;
      time.write(value ?? "07:45");
      showDetails();
    },
  };
}
