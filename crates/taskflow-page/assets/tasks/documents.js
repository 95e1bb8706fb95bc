// A task's documents, rendered, with their earlier versions.

/** @import { DocumentVersion, Task } from "../types.js" */
import { canEdit } from "../data/snapshot.js";
import { ask, askAgain } from "../data/store.js";
import { h } from "../lib/dom.js";
import { dateOf } from "../lib/format.js";
import { param, setQuery } from "../lib/router.js";
import { button, emptyState } from "../parts/bits.js";
import { openDialog } from "../parts/dialog.js";
import { diffView } from "../parts/diff.js";
import { select } from "../parts/fields.js";
import { problemList } from "../parts/problems.js";
import { act } from "./actions.js";

/** What is on the screen, which stays while more is stored. @type {{name: string, versions: number} | null} */
let reading = null;

export function forgetReading() {
  reading = null;
}

/** The one that was stored last, which is the one that a gate is usually about. @param {Task} task */
function newestDocument(task) {
  return task.history.findLast(({ event }) => event === "documented")?.name ?? task.docs[0];
}

/** How each document differs from the version that a person approved. @param {Task} task */
export function changesSinceApproval(task) {
  if (!task.warnings.some(({ code }) => code === "stale-approval")) return null;
  const versions = ask("documents", task.id).value ?? [];
  return task.docs.map((name) => {
    const diff = versions.findLast((version) => version.name === name)?.sinceApproval;
    return diff && [h("p.note", `Changes to ${name}:`), diffView(`${task.id} ${name}`, diff)];
  });
}

/** @param {Task} task */
export function documentsView(task) {
  const add = canEdit && button("Add a document", () => write(task));
  if (!task.docs.length) {
    return emptyState(
      "No documents yet",
      "A spec or a review shows here once an agent has stored it.",
      add,
    );
  }
  const { problems } = ask("documents", task.id);
  const name =
    [param("doc"), reading?.name ?? ""].find((doc) => task.docs.includes(doc)) ??
    newestDocument(task);
  const versions = versionsOf(task, name);
  if (reading?.name !== name || !reading.versions) reading = { name, versions: versions.length };
  const shown = versions[(+param("version") || reading.versions) - 1] ?? versions.at(-1);
  const isNewest = shown === versions.at(-1);

  const names = task.docs.map((doc) =>
    button(doc, () => setQuery({ doc, version: null }), {
      key: doc,
      "aria-pressed": `${doc === name}`,
    }),
  );
  /** @type {[string, string][]} */
  const options = versions.map((version, index) => [
    `${index + 1}`,
    `Version ${index + 1}, ${version.time ? dateOf(version.time) : "not stored yet"}${version.user ? `, ${version.user}` : ""}`,
  ]);
  const choose = (/** @type {string} */ version) => setQuery({ doc: name, version });
  const edit =
    canEdit &&
    shown &&
    !shown.isMasked &&
    button("Edit", () => write(task, shown), { "aria-label": `Edit ${name}` });
  return [
    h(
      "div.row",
      names,
      shown && select(options.toReversed(), `${versions.indexOf(shown) + 1}`, choose, "Version"),
      edit,
      add,
    ),
    problemList(problems),
    !isNewest &&
      h(
        "p.banner",
        { role: "status" },
        "There is a newer version. ",
        button("Show it", () => showNewest(name)),
      ),
    shown?.isMasked &&
      h(
        "p.note",
        "What looks like a secret is shown as ***, so this document cannot be edited here.",
      ),
    shown && h("article.markdown", { html: shown.html }),
  ];
}

/** @param {Task} task @param {DocumentVersion} [from] */
function write(task, from) {
  openDialog({
    title: from ? `A new version of ${from.name}` : "Add a document",
    action: "Store",
    keptAs: `document ${task.id} ${from?.name ?? ""}`,
    values: { name: from?.name, text: from?.text, known: versionsOf(task, from?.name).length },
    fields: () => ({
      ...(!from && {
        name: { label: "Name", required: true, hint: "Such as `spec` or `review`." },
      }),
      text: {
        label: "Text",
        control: "prose",
        required: true,
        hint: "Markdown. Every earlier version is kept.",
      },
    }),
    below: ({ name, known }) => ({
      body: newerVersion(versionsOf(task, name).slice(known).at(-1)),
      isReady: true,
    }),
    submit: ({ name, text }) =>
      act(task, "doc", { name, text }, "Stored.").then(async () => {
        await askAgain("documents", task.id);
        showNewest(name);
      }),
  });
}

/** @param {string} doc */
function showNewest(doc) {
  forgetReading();
  setQuery({ doc, version: null });
}

/** @param {Task} task @param {string} [name] */
function versionsOf(task, name) {
  return (ask("documents", task.id).value ?? []).filter((version) => version.name === name);
}

/** @param {DocumentVersion} [version] One that the draft was not made from. */
function newerVersion(version) {
  const warning = "This newer version has been stored meanwhile. Yours would come after it.";
  return (
    version && [
      h("p.banner", { role: "alert" }, warning),
      h("article.markdown", { html: version.html }),
    ]
  );
}
