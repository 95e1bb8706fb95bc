// A task's change, to read, to comment on and to decide on.

/** @import { Desk } from "../review/file.js" */
/** @import { CommitCheck } from "../types.js" */
import { isLive } from "../data/snapshot.js";
import { taskOf } from "../data/store.js";
import { h, redraw } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { href, param } from "../lib/router.js";
import { age, badge, button, emptyState, heading, tabs } from "../parts/bits.js";
import { problemList } from "../parts/problems.js";
import { commentForm, conversation, draftSpots } from "../review/comments.js";
import { contentOf, fileView, lineCounts } from "../review/file.js";
import { currentFile, currentPage, goToFile, releasePlace, stepFile } from "../review/pages.js";
import { Reading } from "../review/reading.js";
import { fileTree } from "../review/tree.js";
import { verdictBar } from "../review/verdict.js";
import { viewedFiles } from "../review/viewed.js";
import { absentTask } from "../tasks/absent.js";
import { statusLabel, statusOf } from "../tasks/standing.js";

/** @type {Record<CommitCheck["state"], [string, "good" | "bad" | "gate" | "plain"]>} */
const CHECK_STATES = {
  passed: ["passed", "good"],
  failed: ["failed", "bad"],
  stale: ["has not run on this commit", "gate"],
  "not-run": ["has not run", "plain"],
};

/** @type {Reading | null} */
let reading = null;
/** What was drawn last, for the keys. @type {Desk | null} */
let desk = null;

/** @param {string} id */
export function reviewScreen(id) {
  if (reading?.id !== id) {
    reading = new Reading(id);
    releasePlace(param("file"));
  }
  const answer = isLive ? reading.review() : { value: null, problems: [] };
  const [task, { value: review, problems }] = [taskOf(id), answer];
  if (!task) return absentTask(id);
  desk = review ? { task, review, reading, drafts: draftSpots(id), viewed: viewedFiles(id) } : null;
  const about = h(
    "p.row",
    statusLabel(statusOf(task)),
    review && h("span", h("code", review.branch), " into ", h("code", review.base)),
  );
  const toTask = h("a.button", { href: href("tasks", id) }, "Open the task");
  const absent = isLive
    ? `Its changes show here once \`taskflow task start ${id} --branch\` has given it a branch.`
    : "This file holds no code. Run `taskflow ui` in the project.";
  const body = [
    heading(task.title, about, toTask),
    problemList(problems, false),
    review === undefined && !problems.length && h("p.note", "Asking git…"),
    review === null && emptyState("Nothing to review", absent),
    desk && reviewView(desk),
  ];
  return { title: `Review: ${task.title}`, body };
}

/** The next visit starts from the task's newest commit. */
export function leaveReview() {
  [reading, desk] = [null, null];
}

/** @param {KeyboardEvent} event */
export function reviewKey(event) {
  const isTyping =
    event.target instanceof Element &&
    event.target.closest("input:not([type=checkbox]), textarea, select, dialog");
  releasePlace();
  if (!desk?.review.files.length || isTyping || event.ctrlKey || event.metaKey || event.altKey)
    return;
  const [{ files }, key] = [desk.review, event.key.toLowerCase()];
  if (key === "v") {
    stepFile(files, 0);
    const file = currentFile(files);
    desk.viewed.toggle(file);
    if (desk.viewed.has(file)) stepFile(files, 1);
    redraw();
  } else if (key === "j" || key === "k") {
    stepFile(files, key === "j" ? 1 : -1);
  }
}

/** @param {Desk} desk */
function reviewView(desk) {
  const { task, review, drafts } = desk;
  const covered = task.covers.map((doc) => h("a", { href: href("tasks", task.id, { doc }) }, doc));
  const { files, size, commit, fork } = review;
  const checks = review.checks.map(({ check, state }) =>
    badge(`${check} ${CHECK_STATES[state][0]}`, CHECK_STATES[state][1]),
  );
  const strays = drafts.filter((spot) => ![commit, fork].includes(spot.commit));
  const mount = (/** @type {HTMLElement} */ element) => {
    // These come too often for a drawing to follow each.
    for (const type of ["wheel", "pointerdown"])
      element.addEventListener(type, () => releasePlace(), { passive: true });
  };
  return h(
    "div.stack.review",
    { mount },
    h(
      "p.row.commit",
      h("span", "Commit ", h("code", { title: commit }, commit.slice(0, 10))),
      checks,
      h("span.push", `${count(size.files, "file")} `, lineCounts(size.added, size.removed)),
    ),
    covered.length > 0 && h("p.row.note", "An approval also covers these documents:", covered),
    problemList(review.warnings, false),
    ranges(desk),
    conversation(desk),
    strays.map((spot) => [
      h("p.note", `You began this comment on ${spot.path}:${spot.line} of another commit.`),
      commentForm(desk, spot),
    ]),
    files.length ? h("div.review-files", fileTree(desk), page(desk)) : nothingChanged(desk),
    verdictBar(desk),
  );
}

/** @param {Desk} desk */
function ranges({ task, review: { decision, isSince } }) {
  if (!decision) return null;
  const since = decision.isOwn ? "Since my last decision" : "Since a teammate's decision";
  /** @param {string} label @param {string} changes */
  const link = (label, changes) => ({
    label,
    href: href("review", task.id, { changes }),
    isCurrent: isSince === (changes === "since"),
  });
  const from = ["From ", h("code", decision.commit.slice(0, 10)), ", decided ", age(decision.time)];
  return [
    tabs("Changes to show", [link(since, "since"), link("The whole change", "whole")]),
    isSince && h("p.note", from, ". What the base has brought is left out."),
  ];
}

/** @param {Desk} desk */
function nothingChanged({ review }) {
  return review.isSince
    ? emptyState("Nothing has changed since", "The code is as it was at that decision.")
    : emptyState("No change yet", "Only commits count, and task files are left out.");
}

/** @param {Desk} desk */
function page(desk) {
  const { files } = desk.review;
  const shown = currentPage(files);
  // The file that was asked for is read first.
  contentOf(desk, currentFile(files));
  const first = files.indexOf(shown[0]);
  const [before, after] = [files[first - 1], files[first + shown.length]];
  const pager =
    shown.length < files.length &&
    h(
      "div.row",
      h("p.note.grow", `Files ${first + 1} to ${first + shown.length} of ${files.length}`),
      before && button("Earlier files", () => goToFile(before)),
      after && button("Next files", () => goToFile(after)),
    );
  return h(
    "div.stack",
    pager,
    shown.map((file) => fileView(desk, file)),
    pager,
  );
}
