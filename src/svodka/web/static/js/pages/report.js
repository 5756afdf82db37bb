// What was said of the objects in a period: figures, charts, and the mentions behind them.

import { get, latestOnly, queryString, send } from "../api.js";
import { chart, ranking, toneBar, TONES, totalOf } from "../chart.js";
import { chooseReportFormat } from "../documents.js";
import { fill, h, joined, refill } from "../dom.js";
import { MentionList } from "../mention-list.js";
import { address, go } from "../route.js";
import { poll } from "../state.js";
import { button, complain, emptyState, errorState, form, heading } from "../widgets.js";
import { number, percent, period, t } from "../words.js";

const PAGE = 30;
const PERIODS = [7, 30, 90];
// A report that takes longer is drawn when it comes, and holds up no edit or other page.
const PATIENCE_MS = 400;

export function reportPage({ page, object, ...asked }) {
  const { days = "7", since, until } = asked;
  const [top, table, charts, controls, vacancy] = Array.from({ length: 5 }, () => h("div"));
  const list = new MentionList(load);
  const more = h("div.more", {}, button(t("showMore"), showMore));
  const results = h("div", {}, table, charts, controls, list.element, more);
  const latest = latestOnly();
  // What narrows the list: values for the server, and the `label` of a chart's part.
  let filter = {};
  let limit = PAGE;

  async function fetchReport() {
    if (!(await get("objects")).objects.length) return {};
    const figures = await get("report", asked);
    const own = figures.objects.find(({ name }) => name === object) ?? figures.objects[0];
    const { label, ...narrowed } = filter;
    const wanted = { object: own.name, ...narrowed, limit, kept: list.kept };
    return { figures, own, found: await send("POST", `mentions${queryString(asked)}`, wanted) };
  }

  async function load() {
    const { figures, own, found } = await latest(fetchReport());
    results.hidden = !figures;
    if (!figures) {
      drawnTop = null;
      fill(top, heading(t("report")));
      const setUp = h("a.button", { href: "#/objects" }, t("newObject"));
      return fill(vacancy, emptyState("report", t("noObjects"), t("noObjectsText"), setUp));
    }
    drawTop(figures);
    refill(table, objectTable(figures, own, asked));
    const isQuiet = !own.counts.articles;
    refill(charts, !isQuiet && objectCharts(figures, own, filter, toggle));
    refill(controls, !isQuiet && filters(found.total));
    list.show(found.mentions);
    more.hidden = found.mentions.length >= found.total;
    const why = isQuiet ? "noMentionsText" : "noSuchMentionsText";
    fill(vacancy, !found.total && emptyState("search", t("noMentions"), t(why)));
  }

  function showMore() {
    limit += PAGE;
    load().catch(complain);
  }

  function narrow(values) {
    [filter, limit] = [{ ...filter, ...values }, PAGE];
    list.forget();
    return load().catch(complain);
  }

  /** One part of a chart is chosen at a time, and a second click lets it go. */
  async function toggle(part) {
    const { tone, role, label } = filter;
    filter = { tone, role };
    await narrow(label === part.label ? {} : part);
    if (filter.label) controls.scrollIntoView({ block: "center", behavior: "smooth" });
  }

  function filters(total) {
    const choice = (key, value, label) =>
      button(t(label), () => narrow({ [key]: value }), {
        "aria-pressed": String(filter[key] === value),
      });
    const group = (key, all, values, prefix = "") =>
      h(
        "div.switch",
        { role: "group", "aria-label": t(all) },
        choice(key, undefined, all),
        values.map((value) => choice(key, value, prefix + value)),
      );
    const { label } = filter;
    return h(
      "header.mention-filters",
      {},
      h("h2", { role: "status" }, t("mentions", total)),
      label && button(label, () => toggle({ label }), { sign: "close", kind: ".chip" }),
      h(
        "div.row",
        {},
        group("tone", "anyTone", TONES),
        group("role", "anyRole", ["main"], "role_"),
      ),
      h("p.muted", {}, keyHints()),
    );
  }

  let drawnTop;

  /** Only when it has changed, so that a date is not lost as it is typed. */
  function drawTop(figures) {
    const facts = figures && [period(figures.since, figures.until), t("among", figures.articles)];
    if (drawnTop === String(facts)) return;
    drawnTop = String(facts);
    const dates = { since: figures?.since ?? since, until: figures?.until ?? until };
    const download = () => chooseReportFormat(dates);
    refill(
      top,
      heading(
        t("report"),
        facts && joined(facts),
        figures && button(t("downloadReport"), download, { sign: "download" }),
      ),
      periodPicker(object, since ? null : Number(days), dates),
    );
  }

  async function refresh() {
    const loading = load().catch((error) => {
      results.hidden = true;
      drawTop(null);
      const isDate = error.status === 400 && since;
      fill(vacancy, isDate ? h("p.notice.bad", {}, error.message) : errorState(error, refresh));
    });
    const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, true));
    // The toolbar then shows the progress.
    if (await Promise.race([loading.then(() => false), late])) poll();
  }

  results.hidden = true;
  drawTop(null);
  fill(vacancy, h("div.waiting", {}, emptyState("update", t("counting"), t("countingText"))));
  return {
    element: h("div.sheet.report", {}, top, results, vacancy),
    refresh,
    keys: { ...list.keys, d: () => top.querySelector(".heading button")?.click() },
    focus: () => list.focus(),
  };
}

function periodPicker(object, days, dates) {
  const choice = (count) => {
    const href = address({ page: "report", object, days: count });
    return h("a", { href, "aria-current": count === days && "true" }, t("days", count));
  };
  const [from, to] = ["since", "until"].map((name) =>
    h("input", { type: "date", required: true, value: dates[name], "aria-label": t(name) }),
  );
  const show = button(t("show"), null, { type: "submit", hidden: true });
  for (const input of [from, to]) input.addEventListener("input", () => (show.hidden = false));
  return form(
    "form.period.row",
    () => go({ page: "report", object, since: from.value, until: to.value }),
    h("div.switch", {}, PERIODS.map(choice)),
    h("div.row", {}, from, "–", to),
    show,
  );
}

function objectTable({ objects }, chosen, asked) {
  const change = (now, before) =>
    before != null &&
    h("small", { title: t("before", before) }, now === before ? "=" : signed(now - before));
  const row = ({ name, counts, previous }) => {
    const href = address({ page: "report", object: name, ...asked });
    return h(
      "tr",
      { "aria-current": name === chosen.name && "true", onclick: () => (location.hash = href) },
      h("td", {}, h("a", { href }, name)),
      h(
        "td.figure",
        {},
        h("b", {}, number(counts.articles)),
        change(counts.articles, previous?.articles),
      ),
      h("td.figure.wide", {}, percent(counts.share)),
      h("td.figure.wide", {}, number(counts.outlets)),
      h("td.figure.wide", {}, number(counts.main)),
      h(counts.negative ? "td.figure.bad" : "td.figure", {}, number(counts.negative)),
      h("td", {}, toneBar(counts)),
    );
  };
  const columns = {
    object: "th",
    mentionCount: "th.figure",
    share: "th.figure.wide",
    outletCount: "th.figure.wide",
    role_main: "th.figure.wide",
    negative: "th.figure",
    tone: "th",
  };
  const head = Object.entries(columns).map(([name, selector]) => h(selector, {}, t(name)));
  return [
    h("table.objects", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, objects.map(row))),
    h(
      "p.muted",
      {},
      t(chosen.previous ? "changeNote" : "noChangeNote"),
      chosen.counts.ads > 0 && [" ", t("adsApart", chosen.counts.ads)],
    ),
  ];
}

function objectCharts({ since, until }, { name, days, storylines, outlets }, filter, toggle) {
  const columns = [[since, 0], ...days.map((bar) => [bar.key, totalOf(bar), bar]), [until, 0]];
  const pickDays = (first_day, last_day) =>
    toggle({ first_day, last_day, label: period(first_day, last_day) });
  const rank = (title, bars, key) =>
    ranking(t(title), bars, (bar) => toggle({ [key]: bar.key, label: bar.label }), filter[key]);
  const legend = TONES.map((tone) => h(`span.${tone}`, {}, t(tone)));
  return h(
    "section.object-charts",
    {},
    h("header", {}, h("h2", {}, name), h("p.legend", {}, legend)),
    since !== until && chart(columns, pickDays, filter.first_day),
    rank("storylines", storylines, "storyline"),
    rank("topOutlets", outlets, "outlet"),
  );
}

function keyHints() {
  const hints = { "J K": "hintStep", "− 0 +": "hintTone", M: "hintRole", U: "hintUndo" };
  const hint = ([keys, name]) =>
    h(
      "span",
      {},
      keys.split(" ").map((key) => h("kbd", {}, key)),
      t(name),
    );
  return Object.entries(hints).map(hint);
}

const signed = (value) => `${value > 0 ? "+" : "−"}${number(Math.abs(value))}`;
