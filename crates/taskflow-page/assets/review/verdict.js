// Approve, Approve and land, or Send back, and how a landing is getting on.

/** @import { Problem } from "../data/server.js" */
/** @import { Task } from "../types.js" */
/** @import { Desk } from "./file.js" */
import { keep, kept } from "../data/kept.js";
import { post, problemsOf } from "../data/server.js";
import { canEdit } from "../data/snapshot.js";
import { ask, askAgain } from "../data/store.js";
import { h, redraw } from "../lib/dom.js";
import { bare, count } from "../lib/format.js";
import { href } from "../lib/router.js";
import { button, withCode } from "../parts/bits.js";
import { problemList, refusal } from "../parts/problems.js";
import { act } from "../tasks/actions.js";
import { decision, isAsking, needsDecision, newsSinceLook } from "../tasks/decision.js";
import { firstLook, forgetLook, hasChanged, lookAgain } from "../tasks/looked.js";
import { closedGates, told } from "../tasks/standing.js";

/** Why the last decision in each open review was not taken. @type {WeakMap<object, {problems: Problem[], seen?: number}>} */
const refused = new WeakMap();

let isBusy = false;

/** The bar that stays at the bottom of the window. @param {Desk} desk */
export function verdictBar(desk) {
  const { task } = desk;
  const parts = [
    news(desk),
    unread(desk),
    isAsking(task) &&
      decision(
        task,
        task.questions.find(({ answer }) => !answer),
      ),
    landing(desk),
    refusal(refused.get(desk.reading)?.problems ?? []),
    choices(desk),
  ];
  return h("section.verdict", { "aria-label": "Your decision" }, parts);
}

/** @param {Desk} desk */
function choices({ task, review, reading, drafts }) {
  const mayLand = review.canLand && canEdit;
  const isOffered = review.canApprove || review.canReject || mayLand;
  if (!isOffered || ask("landing", task.id).value?.isUnderWay) return null;
  const noteName = `decision ${task.id}`;
  const open = review.comments.filter(({ comment }) => !comment.resolved).length;
  /** @param {string} label @param {(shown: {note: string | null}) => Promise<unknown>} send */
  const choice = (label, send, isPrimary = false) => {
    const onclick = async (/** @type {MouseEvent} */ event) => {
      // By a double click's second half, another choice may have taken this one's place.
      if (isBusy || event.detail > 1) return;
      isBusy = true;
      refused.delete(reading);
      const seen = hasUnread(task) ? firstLook(task).revision : reading.shown?.events;
      const shown = { commit: review.commit, seen, note: kept(noteName) };
      try {
        await send(shown);
        keep(noteName, null);
        forgetLook(task);
        await reading.catchUp();
      } catch (error) {
        refused.set(reading, { problems: problemsOf(error), seen: shown.seen });
        await reading.refresh();
      }
      isBusy = false;
      redraw();
    };
    const props = {
      type: "button",
      onclick,
      key: label,
      "data-look": isPrimary && "primary",
      "aria-disabled": isBusy,
    };
    return h("button", props, label);
  };
  /** @param {{note: string | null}} shown */
  const sendBack = (shown) => {
    const note = shown.note?.trim() || (open ? `See ${count(open, "open comment")}.` : "");
    return act(task, "reject", { ...shown, note }, "Sent back.");
  };
  /** @param {object} shown */
  const land = async (shown) => {
    await post("land", { id: task.id, approve: review.canApprove, ...shown });
    await askAgain("landing", task.id);
  };
  const gates = closedGates(task);
  const approvals = (gates.length > 1 ? gates : [{ agent: null }]).map(({ agent }) =>
    choice(
      agent ? `Approve ${bare(agent)}` : "Approve",
      (shown) => act(task, "approve", { ...shown, agent }, "Approved."),
      !mayLand,
    ),
  );
  const note = h("input", {
    "aria-label": "Note on your decision",
    placeholder: open ? "Note (optional)" : "Note (needed to send it back)",
    value: kept(noteName) ?? "",
    oninput: ({ target }) => keep(noteName, target.value || null),
  });
  return [
    drafts.length > 0 &&
      h("p.note", `${count(drafts.length, "comment")} begun, and not added yet.`),
    h(
      "div.row",
      note,
      review.canReject && choice("Send back", sendBack),
      review.canApprove && approvals,
      mayLand && choice(review.canApprove ? "Approve and land" : "Land", land, true),
    ),
  ];
}

/** Whether a document has changed since the person first looked, on any screen. @param {Task} task */
function hasUnread(task) {
  const later = needsDecision(task) ? task.history.slice(firstLook(task).revision) : [];
  return later.some(({ event }) => event === "documented");
}

/** A review shows the code and the comments as they are, but no document. @param {Desk} desk */
function unread({ task, review, reading }) {
  if (reading.isBehind(review) || isBusy) return null;
  if (hasUnread(task)) return newsSinceLook(task, task.history);
  if (needsDecision(task) && task.commit === review.commit && hasChanged(task)) lookAgain(task);
  return null;
}

/** What has happened to the task since it was shown. @param {Desk} desk */
function news({ task, review, reading }) {
  const { value: progress } = ask("landing", task.id);
  // A landing moves the task, and says so itself.
  const hasLanded = progress && task.landed && !review.newer;
  const { problems = [], seen = reading.shown?.events } = refused.get(reading) ?? {};
  const wasBehind = problems.some(({ code }) => code === "stale-revision");
  if (!(reading.isBehind(review) || (wasBehind && !hasUnread(task))) || hasLanded) return null;
  const events = task.history.slice(seen).map((event) => `${told(event)}.`);
  const { newer } = review;
  const commit = newer && `The newer commit \`${newer.commit.slice(0, 10)}\` ${newer.difference}.`;
  const catchUp = () => {
    refused.delete(reading);
    lookAgain(task);
    return reading.catchUp();
  };
  const words = withCode([commit, ...events.slice(-4)].filter(Boolean).join(" "));
  return h(
    "div.banner.row",
    { role: "status" },
    h("p.grow", h("strong", "The task has changed since you opened it. "), words),
    button("Show it as it is now", catchUp),
  );
}

/** @param {Desk} desk */
function landing({ task, review }) {
  const { value: progress } = ask("landing", task.id);
  const words = progress?.isUnderWay
    ? `Landing… ${progress.step} You can close this tab.`
    : outcome(task, review.base, progress?.advice);
  const hasEnded = progress?.commit === review.commit && !progress.isUnderWay;
  const hasFailed = task.history.findLast((event) => event.to)?.landing;
  const log = h("a", { href: href("tasks", task.id, { doc: "landing" }) }, "Read the log");
  return h(
    "div.landing",
    { role: "status", "data-state": progress?.isUnderWay ? "under-way" : "ended" },
    words && h("p", withCode(words)),
    hasFailed && h("p", "The landing failed, and the task was sent back. ", log),
    hasEnded && problemList(progress.problems, false),
  );
}

/** What the task's record says, which outlasts the server. @param {Task} task @param {string} base @param {string | null} [advice] */
function outcome({ landed, awaitsHost }, base, advice) {
  if (landed) return `Landed in \`${base}\` as \`${landed.slice(0, 10)}\`.`;
  return awaitsHost ? `The branch is pushed. ${advice ?? "Merge it on the host."}` : "";
}
