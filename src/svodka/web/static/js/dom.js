// Making elements. A string is always a text node: nothing here parses HTML.

/** `h("a.link", {href, onclick}, "text", child)`. Empty attributes and children are left out. */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.classList.add(...classes);
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** Give `parent` these children, leaving in place those that are there, with their focus. */
export function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

/** Draw `element` anew, and give the focus back to the control that took the same place. */
export function refill(element, ...children) {
  const controls = () => [...element.querySelectorAll("a, button, input, select")];
  const focused = controls().indexOf(document.activeElement);
  fill(element, children);
  controls()[focused]?.focus({ preventScroll: true });
}

/** Fill `element` only if that changes its text, or a screen reader would repeat it. */
export function redraw(element, ...children) {
  if (h("div", {}, children).textContent !== element.textContent) fill(element, children);
}

/** The server counts code points, where JavaScript counts UTF-16 units. */
export function marked(text, highlights) {
  if (!highlights.length) return [text];
  const letters = [...text];
  const pieces = [];
  let at = 0;
  for (const [start, end] of highlights.toSorted((a, b) => a[0] - b[0])) {
    if (end <= at) continue;
    pieces.push(letters.slice(at, start).join(""));
    pieces.push(h("mark", {}, letters.slice(Math.max(at, start), end).join("")));
    at = end;
  }
  return [...pieces, letters.slice(at).join("")];
}

export function joined(parts, separator = " · ") {
  return parts.filter(Boolean).flatMap((part, number) => (number ? [separator, part] : [part]));
}

/** The server gives only http and https addresses. */
export function outward(url, ...children) {
  if (!url) return h("span", {}, children);
  return h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, children);
}

export const isEqual = (one, other) => JSON.stringify(one) === JSON.stringify(other);
