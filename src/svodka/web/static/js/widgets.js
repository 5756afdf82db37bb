// Buttons, messages and dialogs that all pages share.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./words.js";

const TOAST_SECONDS = 8;

// By the second click of a double click, another story's button may be under the pointer.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !event.target.closest("button")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

// The browser would word a field's fault in its own language. One change may mend another field.
addEventListener(
  "invalid",
  ({ target }) => {
    const { customError, valueMissing } = target.validity;
    if (!customError) target.setCustomValidity(t(valueMissing ? "fillIn" : "wrongValue"));
  },
  { capture: true },
);
addEventListener("input", ({ target }) => {
  for (const control of target.form?.elements ?? []) control.setCustomValidity("");
});

/** `kind` holds further classes, as in ".primary"; with ".bare" only the icon is seen. */
export function button(label, onclick, { sign, kind = "", key, ...attributes } = {}) {
  const bare = kind.includes(".bare");
  const title = key ? `${label} (${key})` : bare && label;
  return h(
    `button${kind}`,
    { type: "button", onclick, title, "aria-label": label, ...attributes },
    sign && icon(sign),
    !bare && h("span", {}, label),
  );
}

export const field = (label, control) => h("label.field", {}, h("span", {}, label), control);

/** Boxes to tick under a title. `options` are values with their labels; any others are kept. */
export function checks(title, options, kind = "") {
  const boxes = options.map(([value]) => h("input", { type: "checkbox", value }));
  const labels = options.map(([, label], at) => h("label.check", {}, boxes[at], label));
  let others = [];
  return {
    element: h(`fieldset${kind}`, {}, h("legend", {}, title), labels),
    read: () => [...boxes.filter((box) => box.checked).map((box) => box.value), ...others],
    write(values) {
      for (const box of boxes) box.checked = values.includes(box.value);
      others = values.filter((value) => !boxes.some((box) => box.value === value));
    },
  };
}

/** A button that gives the chosen files to `take`. */
export function filePicker(label, take, attributes) {
  const onchange = () => {
    if (input.files.length) take([...input.files]);
    input.value = "";
  };
  const input = h("input", {
    type: "file",
    hidden: true,
    "aria-label": label,
    onchange,
    ...attributes,
  });
  return [button(label, () => input.click(), { sign: "upload" }), input];
}

/** An item of a list that stands beside a form. The open one can `shift` up or down. */
export function listItem(title, note, { isOpen, choose, shift, level = 1 }) {
  const shifter = (sign, step) => button(t(sign), () => shift(step), { sign, kind: ".bare" });
  return h(
    "li",
    { style: { marginLeft: `${level - 1}rem` } },
    h(
      "button.choice",
      { type: "button", "aria-current": isOpen && "true", onclick: choose },
      h("span", {}, title),
      h("small", {}, note),
    ),
    isOpen && shift && [shifter("up", -1), shifter("down", 1)],
  );
}

/** It is not submitted again until `submit` has finished. */
export function form(selector, submit, ...children) {
  let isBusy = false;
  const onsubmit = async (event) => {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    try {
      await submit();
    } finally {
      isBusy = false;
    }
  };
  return h(selector, { onsubmit }, children);
}

export function heading(title, note, ...tools) {
  const text = h("div", {}, h("h1", {}, title), note && h("p.muted", {}, note));
  return h("header.heading", {}, text, h("div.row", {}, tools));
}

export function emptyState(sign, title, text, ...actions) {
  return h(
    "div.empty",
    {},
    icon(sign),
    h("h2", {}, title),
    h("p", {}, text),
    h("div.row", {}, actions),
  );
}

export function errorState(error, retry) {
  return emptyState("warning", t("loadFailed"), error.message, button(t("retry"), retry));
}

/** One message at a time. That of an error stays until it is closed or replaced. */
export function toast(message, { action, error, lasting = error } = {}) {
  const close = button(t("close"), () => element.remove(), { sign: "close", kind: ".bare" });
  const element = h(
    error ? "div.toast.error" : "div.toast",
    {},
    h("span", {}, message),
    action,
    close,
  );
  document.getElementById("toasts").replaceChildren(element);
  if (!lasting) setTimeout(() => element.remove(), TOAST_SECONDS * 1000);
}

export const complain = (error) => toast(error.message, { error: true });

export function dialog(title, ...children) {
  const close = button(t("close"), () => element.close(), { sign: "close", kind: ".bare" });
  const onclose = () => {
    element.remove();
    // An edit may have redrawn the card that the browser would give the focus back to.
    if (document.activeElement !== document.body) return;
    const home = document.querySelector(".card.current") ?? document.getElementById("page");
    home.focus({ preventScroll: true });
  };
  const element = h(
    "dialog",
    { "aria-label": title, onclose },
    h("header", {}, h("h2", {}, title), close),
    children,
  );
  document.body.append(element);
  element.showModal();
  return element;
}

/** Resolves to whether the user agreed. */
export function confirmed(title, text, agreement) {
  return new Promise((resolve) => {
    const element = dialog(
      title,
      h("p", {}, text),
      h(
        "footer.row",
        {},
        button(t("cancel"), () => element.close()),
        button(agreement, () => element.close("yes"), { kind: ".primary", autofocus: true }),
      ),
    );
    element.addEventListener("close", () => resolve(element.returnValue === "yes"));
  });
}

export const mayDiscard = () => confirmed(t("discardQuestion"), t("discardText"), t("discard"));

/** A list to pick from by mouse, by arrows or by typing; each choice has `label` and `pick`. */
export function choose(title, choices, { filter } = {}) {
  const buttons = choices.map(({ label, note, level = 1, pick }) => {
    const onclick = () => {
      element.close();
      pick();
    };
    const attributes = { type: "button", onclick, style: { marginLeft: `${level - 1}rem` } };
    return h("button.choice", attributes, h("span", {}, label), note && h("small", {}, note));
  });
  const visible = () => buttons.filter((each) => !each.hidden);
  const oninput = () => {
    const typed = input.value.trim().toLowerCase();
    for (const each of buttons) each.hidden = !each.textContent.toLowerCase().includes(typed);
  };
  const input = filter && h("input", { "aria-label": filter, placeholder: filter, oninput });
  const element = dialog(title, input, h("div.choices", {}, buttons));
  (input ?? buttons[0]).focus();
  element.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) (visible()[visible().indexOf(event.target) + step] ?? input)?.focus();
    else if (event.key === "Enter" && event.target === input) visible()[0]?.click();
    else return;
    event.preventDefault();
  });
}
