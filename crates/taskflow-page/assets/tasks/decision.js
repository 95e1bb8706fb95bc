// A person's yes or no at a gate, or their answer to a question.

/** @import { Event, Question } from "../types.js" */
/** @import { Problem } from "../data/server.js" */
/** @import { Shown } from "./looked.js" */
import { keep, kept } from "../data/kept.js";
import { problemsOf } from "../data/server.js";
import { isLive } from "../data/snapshot.js";
import { h, redraw } from "../lib/dom.js";
import { bare } from "../lib/format.js";
import { age, button, copyable } from "../parts/bits.js";
import { refusal } from "../parts/problems.js";
import { act } from "./actions.js";
import { firstLook, forgetLook, hasChanged, lookAgain } from "./looked.js";
import { closedGates, told } from "./standing.js";

/** Why the last decision on each task was not taken. @type {Map<string, Problem[]>} */
const refused = new Map();

/** The tasks on which a decision is under way. @type {Set<string>} */
const busy = new Set();

/** @param {Shown} task */
const keyOf = (task) => `${task.project} ${task.id}`;

/** @param {Shown} task */
export function isAsking(task) {
  return task.waitsFor === "answer" || task.waitsFor === "advice";
}

/** @param {Shown} task */
export function needsDecision(task) {
  return closedGates(task).length > 0 || task.awaitsApproval || isAsking(task);
}

/**
 * Each control has the key that stands for it in the inbox as `data-key`.
 * @param {Shown} task @param {Question | null | undefined} question
 * @param {(outcome: string) => void} [onDone]
 */
export function decision(task, question, onDone) {
  if (!needsDecision(task)) return null;
  const asks = isAsking(task);
  const asked =
    asks &&
    h(
      "p.question",
      question?.text ?? "Three tries have ended without a move. How should it go on?",
    );
  const byHand = asks ? `taskflow task answer ${task.id} TEXT` : `taskflow approve ${task.id}`;
  if (!isLive) return [asked, !task.hasHiddenId && copyable(byHand)];

  const [key, noteName] = [keyOf(task), `decision ${task.id}`];
  const { revision: seen, commit } = firstLook(task);
  /** @param {string} action @param {string} outcome @param {{agent?: string | null, note?: string}} [more] */
  const decide = async (action, outcome, more) => {
    if (busy.has(key)) return;
    busy.add(key);
    refused.delete(key);
    try {
      const note = kept(noteName, task.project);
      await act(task, action, { note, seen, commit, ...more }, outcome);
      keep(noteName, null, task.project);
      forgetLook(task);
      onDone?.(outcome);
    } catch (error) {
      refused.set(key, problemsOf(error));
    }
    busy.delete(key);
    redraw();
  };
  /** @param {string} label @param {string | number | false} shortcut @param {() => unknown} onclick */
  const choice = (label, shortcut, onclick, isPrimary = false) =>
    button(label, onclick, {
      key: label,
      "data-key": shortcut,
      "data-look": isPrimary && "primary",
      "aria-disabled": busy.has(key),
    });
  const send = () => (asks ? decide("answer", "Answered.") : decide("reject", "Sent back."));
  const note = h("input", {
    "aria-label": `${asks ? "Answer to" : "Note on"} ${task.title}`,
    placeholder: asks ? "Your answer" : "Note (required to reject)",
    "data-key": "r",
    value: kept(noteName, task.project) ?? "",
    oninput: ({ target }) => keep(noteName, target.value || null, task.project),
    // A note may be meant for an approval, unless the key for rejecting has led here.
    onkeydown({ key: pressed, isComposing, target }) {
      const isMeant = asks || /** @type {Element} */ (target).hasAttribute("data-by-key");
      if (pressed === "Enter" && !isComposing && isMeant) send();
    },
    onblur: (/** @type {{target: Element}} */ { target }) => target.removeAttribute("data-by-key"),
  });

  const options = (question?.options ?? []).map((option, index) =>
    choice(option, index + 1, () => decide("answer", `Answered: ${option}`, { note: option })),
  );
  const gates = closedGates(task);
  const approvals = (gates.length ? gates : [{ agent: null, command: null }]).map((gate, index) => {
    const command = task.awaitsApproval ? `taskflow land ${task.id}` : gate.command;
    const outcome = command && !task.hasHiddenId ? `Approved. Next: ${command}` : "Approved.";
    const approve = () => decide("approve", outcome, { agent: gate.agent });
    if (gates.length < 2) return choice("Approve", "a", approve, true);
    return choice(`Approve ${bare(gate.agent ?? "")}`, index + 1, approve, true);
  });
  return h(
    "div.decision",
    asked,
    asks && h("div.row", options),
    h("div.row", note, !asks && approvals, choice(asks ? "Answer" : "Reject", false, send)),
    refusal(refused.get(key) ?? []),
  );
}

/** What has arrived since the person looked. @param {Shown} task @param {Event[]} events Its newest ones. */
export function newsSinceLook(task, events) {
  if (!isLive || !needsDecision(task) || busy.has(keyOf(task)) || !hasChanged(task)) return null;
  const { revision, commit } = firstLook(task);
  const count = Math.max(0, task.revision - revision);
  const items = events
    .slice(Math.max(0, events.length - count))
    .map((event) =>
      h("li", told(event), ", ", age(event.time), event.note && h("p.remark", event.note)),
    );
  const seenIt = () => {
    lookAgain(task);
    refused.delete(keyOf(task));
  };
  return h(
    "div.banner.news-since",
    { role: "status" },
    h(
      "div.row",
      h("strong.grow", "Changed since you last looked"),
      button("I have seen this", seenIt, { "data-key": "s" }),
    ),
    h(
      "ul",
      count > events.length && h("li", `${count - events.length} earlier events`),
      items,
      commit !== (task.commit ?? null) && h("li", `Its commit is now ${task.commit?.slice(0, 10)}`),
    ),
  );
}

/** What a person's yes allows. @param {Shown & {covers: string[]}} task */
export function gateSentence(task) {
  const ways = closedGates(task).map(
    ({ agent, when }) => bare(agent) + (when ? ` (when ${when})` : ""),
  );
  const covers = task.covers.length ? ` It covers ${task.covers.join(", ")} as it is now.` : "";
  const sentences = [
    ways.length > 0 && `Approving lets ${ways.join(" or ")} take over.${covers}`,
    task.awaitsApproval &&
      `Your approval is for commit ${task.commit?.slice(0, 10)}, and no later one.`,
    task.awaitsHost && `Its branch ${task.branch} is pushed. Merge it on the host.`,
  ];
  return sentences.filter(Boolean).join(" ");
}
