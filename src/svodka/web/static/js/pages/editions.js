// Past editions, and the analyst's edits as labels.

import { download, get, send } from "../api.js";
import { chooseFormat, readingAddress, save } from "../documents.js";
import { h, joined, redraw, refill } from "../dom.js";
import { morningLines } from "../morning.js";
import { state } from "../state.js";
import { button, complain, confirmed, emptyState, heading, toast } from "../widgets.js";
import { moment, t } from "../words.js";

export function editionsPage() {
  const list = h("div");
  const morning = h("div.stack");
  const watch = async () => redraw(morning, morningLines(state.status.morning));
  async function refresh() {
    const editions = await get("editions");
    watch();
    const none = () => emptyState("editions", t("noEditions"), t("noEditionsText"));
    refill(
      list,
      editions.length
        ? h(
            "ol.entries",
            {},
            editions.map((edition) => entry(edition, refresh)),
          )
        : none(),
    );
  }
  const saveLabels = () => download("labels.jsonl").catch(complain);
  const labels = h(
    "section.panel.row",
    {},
    h("div.grow", {}, h("h2", {}, t("labels")), h("p.muted", {}, t("labelsText"))),
    button(t("saveLabels"), saveLabels, { sign: "download" }),
  );
  return {
    element: h("div.sheet", {}, heading(t("editions")), h("div.stack", {}, morning, list, labels)),
    refresh,
    watch,
  };
}

function entry(edition, refresh) {
  const { number, published, stories, articles, sent_to, unsent_to, failures, pruned } = edition;
  const path = `editions/${number}`;
  const mail = async () => {
    if (!(await confirmed(t("mailQuestion", number), t("mailText"), t("mail")))) return;
    toast(t("mailing"), { lasting: true });
    const tell = (after) =>
      toast(t(after.sent_to.length > sent_to.length ? "mailed" : "mailedBefore", number));
    await send("POST", `${path}/send`).then(tell, complain);
    await refresh().catch(complain);
  };
  const facts = [
    moment(published),
    t("stories", stories),
    t("articles", articles),
    sent_to.length > 0 && t("sentTo", sent_to.join(", ")),
    unsent_to.length > 0 && h("span.bad", {}, t("unsentTo", unsent_to.join(", "))),
    pruned && t("pruned"),
  ];
  const title = h(
    "a",
    { href: !pruned && readingAddress(path), target: "_blank" },
    t("edition", number),
  );
  return h(
    "li.row",
    {},
    h(
      "div.grow",
      {},
      h("h3", {}, title),
      h("p.byline", {}, joined(facts)),
      failures.map((failure) => h("p.bad", {}, h("small", {}, failure.join(": ")))),
    ),
    !pruned && [
      state.status.can_mail && button(t("mail"), mail, { sign: "publish" }),
      button("Word", () => save(path, "docx"), { sign: "download" }),
      button(t("otherFormats"), () => chooseFormat(path), { kind: ".quiet" }),
    ],
  );
}
