// The sections of the settings, and what has been changed in them.

import { h, isEqual } from "./dom.js";
import { alertRecipients, lines, morningTime, select, text } from "./settings-fields.js";
import { checks } from "./widgets.js";
import { t, weekday } from "./words.js";

const DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
const PORTS = { starttls: 587, tls: 465, none: 25 };
// A password is for one login at one server.
const LOGIN = ["mail.host", "mail.port", "mail.security", "mail.user"];

const named = (prefix, values) => values.map((value) => [value, t(prefix + value)]);
const interval = (minutes) =>
  minutes % 60
    ? t("everyMinutes", minutes)
    : t(minutes === 60 ? "hourly" : "everyHours", minutes / 60);

function makeControls() {
  const chats = (label) => lines(label, "@channel\n-1001234567890", /[\s,;]+/);
  const days = checks(
    t("morningDays"),
    DAYS.map((name, number) => [name, weekday(number)]),
    ".pills",
  );
  const intervals = [15, 30, 60, 180].map((minutes) => [minutes, interval(minutes)]);
  const every = select("updates", [[0, t("byHand")], ...intervals], interval);
  // A feed that is read once a day loses articles.
  const suggestUpdates = () => every.read() || every.write(60);
  const formats = Object.entries({ docx: "Word", pdf: "PDF", html: "HTML", xlsx: "Excel" });
  return {
    title: text("documentTitle", { placeholder: t("usualTitle"), spellcheck: "true" }, ""),
    top: text("length", { type: "number", min: 1, max: 1e6, placeholder: t("everything") }, "all"),
    detail: select("detail", named("detail_", ["headlines", "brief", "full"])),
    language: select("documentLanguage", named("language_", ["", "ru", "en"])),
    timezone: text("timezone", { list: "zones", required: true }),
    "schedule.every": every,
    "schedule.time": morningTime(days.element, suggestUpdates),
    "schedule.days": days,
    "mail.host": text("mailHost", { placeholder: "smtp.example.org" }),
    "mail.port": text("port", { type: "number", min: 1, max: 65535 }),
    "mail.security": select("security", named("security_", Object.keys(PORTS))),
    "mail.user": text("user", { autocomplete: "off" }),
    "mail.from": text("sender", { placeholder: t("senderExample") }),
    "mail.to": lines("recipients", "director@example.org"),
    "mail.attach": checks(t("attach"), formats, ".pills"),
    "mail.alerts_to": alertRecipients("byMail", lines("alertAddresses", "press@example.org")),
    "telegram.to": chats("chats"),
    "telegram.alerts_to": alertRecipients("inTelegram", chats("alertChats")),
  };
}

/** `parts` are the page's own elements for the sections `document`, `schedule` and so on. */
export function settingsForm(parts) {
  const controls = makeControls();
  const secret = (label) => text(label, { type: "password", autocomplete: "new-password" });
  const secrets = { mail: secret("password"), telegram: secret("token") };
  // What each control read when it was last written, and the settings that it was written from.
  const written = {};
  let saved;

  const isChanged = (key) => key in written && !isEqual(controls[key].read(), written[key]);
  const changedKeys = () => Object.keys(controls).filter(isChanged);
  const typedSecrets = () =>
    Object.entries(secrets)
      .map(([name, { input }]) => [name, input.value])
      .filter(([, value]) => value);

  function drawHints() {
    const read = (key) => controls[key].read();
    const hasLogin = Boolean(read("mail.host") && read("mail.user"));
    const needed = { mail: hasLogin && LOGIN.some(isChanged) };
    for (const [name, { input }] of Object.entries(secrets)) {
      input.required = Boolean(needed[name]);
      const isKept = saved.secrets.includes(name);
      input.placeholder = isKept ? t(needed[name] ? "typeAgain" : "secretKept") : "";
    }
    controls["mail.port"].input.placeholder = PORTS[read("mail.security")] ?? "";
    controls["mail.host"].input.required = read("mail.to").length > 0;
    controls["mail.from"].input.required = Boolean(read("mail.host")) && !hasLogin;
  }

  /** With `keepTyped`, what has been changed here stays, but no secret: its server may be another. */
  function write(settings, keepTyped) {
    saved = settings;
    const { values } = settings;
    const shown = {
      ...values,
      "mail.security":
        values["mail.security"] ?? (values["mail.port"] === 465 ? "tls" : "starttls"),
      "mail.attach": [values["mail.attach"] ?? "docx"].flat(),
    };
    for (const [key, control] of Object.entries(controls)) {
      const typed = keepTyped && isChanged(key) && [control.read()];
      control.write(shown[key]);
      written[key] = control.read();
      if (typed) control.write(...typed);
    }
    for (const { input } of Object.values(secrets)) input.value = "";
    for (const input of element.querySelectorAll(":invalid")) input.setCustomValidity("");
    drawHints();
  }

  function request() {
    const changes = Object.fromEntries(changedKeys().map((key) => [key, controls[key].read()]));
    if (controls["mail.host"].read()) {
      // A server can be saved and tried before it has recipients.
      if (!saved.values["mail.host"]) changes["mail.to"] ??= [];
    } else if (isChanged("mail.host")) {
      for (const key of [...LOGIN, "mail.from", "mail.to", "mail.alerts_to"]) changes[key] = null;
    }
    return { changes, secrets: Object.fromEntries(typedSecrets()), previous: saved.version };
  }

  const of = (...keys) => keys.map((key) => (controls[key] ?? secrets[key]).element);
  const pair = (...keys) => h("div.pair", {}, of(...keys));
  const section = (name, ...fields) =>
    h(
      "section.setting",
      { "aria-label": t(name) },
      h("header", {}, h("h2", {}, t(name)), h("p.muted", {}, t(`${name}About`))),
      h("div.stack", {}, fields, parts[name]),
    );
  const zones = Intl.supportedValuesOf("timeZone").map((value) => h("option", { value }));
  const element = h(
    "div",
    { oninput: drawHints },
    section("document", of("title"), pair("top", "detail"), pair("language", "timezone")),
    section("schedule", pair("schedule.every"), of("schedule.time")),
    section(
      "mailChannel",
      h("div.pair.server", {}, of("mail.host", "mail.security", "mail.port")),
      pair("mail.user", "mail"),
      of("mail.from", "mail.to", "mail.attach"),
    ),
    section("telegram", of("telegram", "telegram.to")),
    section("alerts", pair("mail.alerts_to", "telegram.alerts_to")),
    h("datalist", { id: "zones" }, zones),
  );
  const isUnsaved = () => changedKeys().length + typedSecrets().length > 0;
  return { element, write, request, isUnsaved, version: () => saved?.version };
}
