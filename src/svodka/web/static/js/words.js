// The editor's language: its words, numbers and dates.

import english from "./words/en.js";
import russian from "./words/ru.js";

const preferred = navigator.languages.some((tag) => tag.startsWith("ru")) ? "ru" : "en";
export const language = localStorage.getItem("language") ?? preferred;

const words = language === "ru" ? russian : english;
const plurals = new Intl.PluralRules(words.locale);
const numbers = new Intl.NumberFormat(words.locale);
const formats = new Map();
let zone, usualYear;

export function switchLanguage() {
  localStorage.setItem("language", language === "ru" ? "en" : "ru");
  location.reload();
}

/** Times are shown in the workspace's zone, as in its documents. */
export function useZone(name) {
  zone = name;
}

/** Dates in the year of this moment are written without it. */
export function useYearOf(iso) {
  usualYear = iso.slice(0, 4);
}

export const number = (value) => numbers.format(value);
export const percent = (share) => share.toLocaleString(words.locale, { style: "percent" });

/** The short name of a day of the week, counted from Monday. */
export const weekday = (number) =>
  new Date(2024, 0, 1 + number).toLocaleDateString(words.locale, { weekday: "short" });

/** A phrase with its `{}` filled in. Where it has plural forms, the first value picks one. */
export function t(key, ...values) {
  const entry = words[key];
  const phrase =
    typeof entry === "string" ? entry : (entry[plurals.select(values[0])] ?? entry.other);
  const rest = values.map((value) => (typeof value === "number" ? number(value) : value));
  // A count stays on one line with its noun.
  return (phrase === entry ? phrase : phrase.replace("{} ", "{}\u00a0")).replaceAll("{}", () =>
    rest.shift(),
  );
}

/** Midnight in its own offset stands for a date without a time, which is the same in every zone. */
export const hasTime = (iso) => iso.length > 10 && !iso.includes("T00:00:00");

function format(iso, options) {
  const year = iso.startsWith(usualYear) || !options.month ? undefined : "numeric";
  const all = { year, timeZone: hasTime(iso) ? zone : "UTC", ...options };
  const key = JSON.stringify(all);
  if (!formats.has(key)) formats.set(key, new Intl.DateTimeFormat(words.locale, all));
  return formats
    .get(key)
    .format(new Date(hasTime(iso) ? iso : iso.slice(0, 10)))
    .replace(/\sг\.$/, "")
    .replaceAll(" ", "\u00a0");
}

export const day = (iso) => format(iso, { day: "numeric", month: "short" });
export const clock = (iso) => format(iso, { hour: "2-digit", minute: "2-digit" });
export const moment = (iso) => iso && (hasTime(iso) ? `${day(iso)},\u00a0${clock(iso)}` : day(iso));

export function period(since, until) {
  return day(since) === day(until) ? day(until) : `${day(since)} – ${day(until)}`;
}
