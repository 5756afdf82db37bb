// The chart of mentions over time.

import { h } from "./dom.js";
import { day, number, period, t } from "./words.js";

const MOST_COLUMNS = 60;
const MOST_LABELLED = 7;
const DAY_MS = 86_400_000;

/** Days are merged into columns of equal length; a click gives a column's days to `pick`. */
export function chart(days, pick) {
  if (days.length < 2) return null;
  const [start, end] = [days[0], days.at(-1)].map(([date]) => Date.parse(date));
  const width = Math.ceil(((end - start) / DAY_MS + 1) / MOST_COLUMNS) * DAY_MS;
  const counts = Array(Math.floor((end - start) / width) + 1).fill(0);
  for (const [date, count] of days) counts[Math.floor((Date.parse(date) - start) / width)] += count;

  const most = Math.max(...counts);
  const dateOf = (time) => new Date(time).toISOString().slice(0, 10);
  const column = (count, at) => {
    const [since, until] = [
      start + at * width,
      Math.min(end, start + (at + 1) * width - DAY_MS),
    ].map(dateOf);
    const label = `${period(since, until)}: ${number(count)}`;
    const bar = h("i", { style: { height: count ? `max(2px, ${(100 * count) / most}%)` : 0 } });
    return h(
      "button",
      { title: label, "aria-label": label, disabled: !count, onclick: () => pick(since, until) },
      bar,
    );
  };
  const caption = width === DAY_MS ? t("mentionsADay") : t("mentionsPer", width / DAY_MS);
  const isShort = counts.length <= MOST_LABELLED;
  const ticks = isShort
    ? counts.map((_, at) => start + at * width)
    : [start, (start + end) / 2, end];
  return h(
    isShort ? "figure.chart.short" : "figure.chart",
    {},
    h("figcaption", {}, h("span", {}, caption), h("span", {}, t("atMost", most))),
    h("div.columns", {}, counts.map(column)),
    h(
      "div.ticks",
      {},
      ticks.map((time) => h("span", {}, day(dateOf(time)))),
    ),
  );
}
