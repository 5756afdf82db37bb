// A query's mistake, shown under its field with the place marked.

import { fill, h, marked } from "./dom.js";

const CONTEXT = 40;

/** Returns the notice, and a function that shows an error in it or, given none, clears it. */
export function mistakeNotice(input) {
  const notice = h("p.notice.bad", { role: "alert" });
  const show = (error) => {
    input.setAttribute("aria-invalid", String(Boolean(error)));
    fill(
      notice,
      error?.message,
      error?.position != null && ["\n", excerpt(input.value, error.position)],
    );
  };
  return [notice, show];
}

function excerpt(query, position) {
  const start = Math.max(0, position - CONTEXT);
  const text = [...`${query} `].slice(start, position + CONTEXT).join("");
  return h("code", {}, marked(text, [[position - start, position - start + 1]]));
}
