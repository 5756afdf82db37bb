// What the morning edition has done, and when the next one is due.

import { h, joined } from "./dom.js";
import { moment, t } from "./words.js";

/** Empty unless the last try has failed and the schedule still stands. */
export function morningFailure({ next, edition, error, retries }) {
  if (!error || !next) return "";
  const what = edition ? t("morningUnsent", edition) : t("morningUnpublished");
  return retries ? `${what} ${t("nextTry", moment(next))}` : what;
}

export function morningLines(morning) {
  const { next, tried, edition, error, retries } = morning;
  const failure = morningFailure(morning);
  const went = edition ? t("morningWent", edition) : t("morningEmpty");
  const facts = [
    tried && !error && h("span.good", {}, t("morningLast", moment(tried), went)),
    next && !(retries && error) && t("morningNext", moment(next)),
  ].filter(Boolean);
  return [
    failure && h("p.notice.bad", {}, failure, "\n", error),
    facts.length > 0 && h("p.notice.calm", {}, joined(facts, "\n")),
  ];
}
