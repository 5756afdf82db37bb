// Long work on the server: starting it, and showing how it ended.

import { get, queryString, send } from "./api.js";
import { h } from "./dom.js";
import { poll, state } from "./state.js";
import { button, complain, dialog, toast } from "./widgets.js";
import { t } from "./words.js";

const LOOK_MS = 300;

/** Resolves when the job has ended, to whether it succeeded. */
async function run(path, body, values) {
  try {
    let job = await send("POST", path + queryString({ ...values, wait: false }), body);
    poll();
    while (!job.finished) {
      await new Promise((resolve) => setTimeout(resolve, LOOK_MS));
      job = await get(`jobs/${job.id}`);
    }
    await poll();
    if (job.error) throw new Error(job.error);
    showOutcome(job.outcome);
    return true;
  } catch (error) {
    complain(error);
    return false;
  }
}

function showOutcome({ articles, examples, failed_sources, notes }) {
  const troubles = [...failed_sources.map(([source, cause]) => `${source}: ${cause}`), ...notes];
  const details = () =>
    dialog(
      t("details"),
      h(
        "ul.entries",
        {},
        troubles.map((line) => h("li", {}, line)),
      ),
    );
  const message = [
    examples > 0 && t("newExamples", examples),
    !examples && (articles ? t("newArticles", articles) : t("noNewArticles")),
    failed_sources.length > 0 && t("failedSources", failed_sources.length),
  ];
  toast(message.filter(Boolean).join(" "), {
    action: troubles.length > 0 && button(t("details"), details, { kind: ".quiet" }),
    error: troubles.length > 0 && !articles && !examples,
  });
}

export const update = () => run("update");

export const addAddresses = (addresses) => run("sources", { addresses });

export const addFiles = (files) => upload("files", files);

export const addExampleFiles = (files, rubric) => upload("examples/files", files, { rubric });

function upload(path, files, values) {
  const limit = state.status.upload_bytes;
  if (files.reduce((sum, file) => sum + file.size, 0) > limit)
    return complain(new Error(t("tooLarge", limit / 2 ** 20)));
  const body = new FormData();
  for (const file of files) body.append("files", file);
  toast(t("uploading"));
  return run(path, body, values);
}
