// What the server last said, kept fresh: other tabs and commands change the workspace too.

import { get, latestOnly, send } from "./api.js";
import { complain } from "./widgets.js";
import { useYearOf, useZone } from "./words.js";

const IDLE_MS = 3000;
const BUSY_MS = 400;
const QUIET_MS = 5000;
export const DOUBTS_ASKED = 30;

export const state = { status: null, draft: null, isNew: false, doubts: [], failure: null };

export const inView = (sections, view) => sections.reduce((sum, section) => sum + section[view], 0);

const listeners = { status: [], change: [], doubts: [] };

/** "status" comes with every look at the server, "change" when the workspace has changed. */
export const on = (event, listener) => listeners[event].push(listener);
const tell = (event) => Promise.all(listeners[event].map((listener) => listener()));

let turn = Promise.resolve();

/** Run after the edits and reloads asked for earlier, so that quick keys keep their order. */
export function inTurn(work) {
  const result = turn.then(work);
  turn = result.catch(() => {});
  return result;
}

const latestStatus = latestOnly();
const latestDoubts = latestOnly();
let loadedRevision, refreshedRevision, timer, doubtsTimer;

async function loadStatus() {
  state.status = await latestStatus(get("status"));
  useZone(state.status.timezone);
}

export async function loadDoubts() {
  state.doubts = await latestDoubts(get("doubts", { limit: DOUBTS_ASKED }));
  tell("doubts");
}

export async function reload() {
  await loadStatus();
  const { revision } = state.status;
  state.draft = await get("draft", { limit: 0, refresh: false });
  useYearOf(state.draft.period?.[1] ?? new Date().toISOString());
  state.isNew = !state.draft.articles && !(await get("counts")).articles;
  loadedRevision = revision;
  await tell("change");
  // Only the sidebar's count needs these, so a run of edits does not wait for them.
  clearTimeout(doubtsTimer);
  doubtsTimer = setTimeout(() => loadDoubts().catch(console.error), BUSY_MS);
}

let composeAfter = 0;

/** Each correction of a mention outdates the draft, which is composed once after a run of them. */
export function postponeComposing() {
  composeAfter = Date.now() + QUIET_MS;
}

/** A draft that a command or a new rubric has left stale is composed in a job, with progress. */
async function catchUp() {
  await inTurn(() => loadedRevision !== state.status.revision && reload());
  if (!state.draft.stale || state.status.job || refreshedRevision === loadedRevision) return;
  if (Date.now() < composeAfter) return;
  refreshedRevision = loadedRevision;
  send("POST", "refresh").then(poll, complain);
  setTimeout(poll, BUSY_MS);
}

export async function poll() {
  try {
    await loadStatus();
    await catchUp();
    state.failure = null;
  } catch (error) {
    state.failure = error;
  }
  tell("status");
  clearTimeout(timer);
  if (!document.hidden) timer = setTimeout(poll, state.status?.job ? BUSY_MS : IDLE_MS);
}

document.addEventListener("visibilitychange", () => document.hidden || poll());
