// Charts of mentions: columns over time, and bars. A click leads to the mentions.

import { h } from "./dom.js";
import { day, number, period, t } from "./words.js";

export const TONES = ["negative", "neutral", "positive"];

const MOST_COLUMNS = 60;
const MOST_LABELLED = 7;
const DAY_MS = 86_400_000;

export const totalOf = (tones) => TONES.reduce((sum, tone) => sum + tones[tone], 0);

const describe = (tones) =>
  TONES.filter((tone) => tones[tone])
    .map((tone) => `${t(tone).toLowerCase()} ${number(tones[tone])}`)
    .join(", ");

/** A bar whose parts are as long as the counts of the three tones. */
export function toneBar(tones, style) {
  const part = (tone) => tones[tone] > 0 && h(`b.${tone}`, { style: { flexGrow: tones[tone] } });
  return h("i.tones", { style, title: describe(tones) }, TONES.map(part));
}

/**
 * Each of `days` is a date, a count and perhaps its tones. They are merged into columns of equal
 * length; a click gives a column's days to `pick`. The column that begins on `chosen` is marked.
 */
export function chart(days, pick, chosen) {
  if (days.length < 2) return null;
  const [start, end] = [days[0], days.at(-1)].map(([date]) => Date.parse(date));
  const width = Math.ceil(((end - start) / DAY_MS + 1) / MOST_COLUMNS) * DAY_MS;
  const columns = Array.from({ length: Math.floor((end - start) / width) + 1 }, () => ({
    count: 0,
    ...Object.fromEntries(TONES.map((tone) => [tone, 0])),
  }));
  for (const [date, count, tones] of days) {
    const column = columns[Math.floor((Date.parse(date) - start) / width)];
    column.count += count;
    for (const tone of TONES) column[tone] += tones?.[tone] ?? 0;
  }

  const most = Math.max(...columns.map(({ count }) => count));
  const isShort = columns.length <= MOST_LABELLED;
  const dateOf = (time) => new Date(time).toISOString().slice(0, 10);
  const draw = (column, at) => {
    const { count } = column;
    const [since, until] = [
      start + at * width,
      Math.min(end, start + (at + 1) * width - DAY_MS),
    ].map(dateOf);
    const label = `${period(since, until)}: ${number(count)}`;
    const style = { height: count ? `max(2px, ${(100 * count) / most}%)` : 0 };
    const attributes = {
      title: label,
      "aria-label": label,
      "aria-pressed": since === chosen && "true",
      disabled: !count,
      onclick: () => pick(since, until),
    };
    return h(
      "button",
      attributes,
      isShort && count > 0 && h("small", {}, number(count)),
      totalOf(column) ? toneBar(column, style) : h("i", { style }),
    );
  };
  const caption = width === DAY_MS ? t("mentionsADay") : t("mentionsPer", width / DAY_MS);
  const ticks = isShort
    ? columns.map((_, at) => start + at * width)
    : [start, (start + end) / 2, end];
  return h(
    isShort ? "figure.chart.short" : "figure.chart",
    {},
    h("figcaption", {}, h("span", {}, caption), !isShort && h("span", {}, t("atMost", most))),
    h("div.columns", {}, columns.map(draw)),
    h(
      "div.ticks",
      {},
      ticks.map((time, at) => h("span", {}, tick(dateOf(time), isShort && at > 0))),
    ),
  );
}

/** In a run of days, the month is named only where it begins. */
const tick = (date, inRun) => (inRun && !date.endsWith("-01") ? `${+date.slice(8)}` : day(date));

/** A bar for each of `bars`, which have a `key`, a `label` and their tones. */
export function ranking(title, bars, pick, chosen) {
  const most = Math.max(...bars.map(totalOf));
  const row = (bar) =>
    h(
      "button",
      { title: bar.label, "aria-pressed": bar.key === chosen && "true", onclick: () => pick(bar) },
      h("span", {}, bar.label),
      h("small", {}, number(totalOf(bar))),
      toneBar(bar, { width: `${(100 * totalOf(bar)) / most}%` }),
    );
  return bars.length > 0 && h("figure.ranking", {}, h("figcaption", {}, title), bars.map(row));
}
