// Where a task stands, in words and badges.

/** @import { CheckResult, Event, Summary } from "../types.js" */
import { definitions } from "../data/store.js";
import { h } from "../lib/dom.js";
import { bare } from "../lib/format.js";
import { badge, copyable } from "../parts/bits.js";

/** @type {[string, string][]} */
export const PRIORITIES = ["urgent", "high", "normal", "low", "lowest"].map((name, rank) => [
  `${rank}`,
  `P${rank} ${name}`,
]);

/** @param {Summary} task */
export function isOpen(task) {
  return !task.terminal && !task.cancelled;
}

/** The agents that wait for a person's go-ahead. @param {Summary} task */
export function closedGates(task) {
  return isOpen(task) ? task.turns.filter((turn) => turn.awaitsGate) : [];
}

/** @param {{flow: string}} task */
export function flowOf(task) {
  return definitions().flows.find((flow) => flow.id === task.flow);
}

/** @param {{flow: string, status: string}} task */
export function statusOf(task) {
  return (
    flowOf(task)?.statuses.find(({ id }) => id === task.status) ?? {
      id: task.status,
      title: task.status,
    }
  );
}

/** @param {{title: string, color?: string}} status */
export function statusLabel({ title, color }) {
  return h("span.status", { styles: { "--status": color } }, title);
}

/** What holds the task up or marks it out. @param {Summary} task */
export function taskBadges(task, hasGates = true) {
  // Its open parts show as its progress.
  const blockers = task.blockers.filter((id) => !task.subtasks.some((part) => part.id === id));
  return [
    hasGates && closedGates(task).map(({ agent }) => badge(`Gate: ${bare(agent)}`, "gate")),
    task.awaitsHost && isOpen(task) && badge("Awaits a merge on the host", "gate"),
    task.waitsFor === "answer" && badge("Asks a question", "gate"),
    task.claim &&
      badge(`${task.claim.abandoned ? "Abandoned" : "Claimed"} by ${task.claim.name}`, "accent"),
    isOpen(task) && blockers.length > 0 && badge(`Blocked by ${blockers.join(", ")}`, "bad"),
    task.cancelled && badge("Cancelled"),
    task.warnings.map(({ code }) => badge(code, "bad")),
    task.labels.map((label) => badge(label)),
  ];
}

/** A result that is not about the present code never looks green. @param {CheckResult} result */
export function checkBadge({ check, passed, stale }) {
  const text = `${check} ${passed ? "passed" : "failed"}`;
  return stale ? badge(`${text} (stale)`) : badge(text, passed ? "good" : "bad");
}

/** How far its parts have come. @param {Summary} task */
export function progress({ subtasks }) {
  const done = subtasks.filter((part) => part.done).length;
  const bar = h("progress", { max: subtasks.length, value: `${done}`, "aria-hidden": true });
  return (
    subtasks.length > 0 && h("small.progress", bar, `${done} of ${subtasks.length} parts done`)
  );
}

/** What starts the next agents, of which a finished task has none. @param {Summary} task */
export function nextCommands(task, most = 3) {
  if (!isOpen(task) || task.hasHiddenId) return [];
  return task.turns
    .slice(0, most)
    .map((turn) => (turn.command ? copyable(turn.command) : h("p.note", `Next: ${turn.agent}`)));
}

/** An event as a sentence without its time. @param {Event} event */
export function told({ event, agent = "", from, to, name, passed, stale, user, ...more }) {
  const who = more.actor === "agent" ? `${user ? `${user}'s` : "An"} agent` : (user ?? "Someone");
  const gate = more.unapproved ? ", through a gate that nobody approved" : "";
  const covered = more.covers?.length ? `, covering ${more.covers.join(", ")}` : "";
  const commit = `commit ${more.change?.slice(0, 10)}`;
  /** @type {Record<string, string>} */
  const sentences = {
    created: `${who} opened it`,
    moved: `${bare(agent)} moved it from ${from} to ${to}${gate}`,
    set: `${who} set it to ${to}`,
    "gate-opened": `${who} opened the gate for ${bare(agent)}${covered}`,
    rejected: `${more.landing ? "A failed landing" : who} sent it back to ${to}`,
    branched: `${who} gave it the branch ${name}`,
    approved: `${who} approved ${commit}`,
    proposed: `${who} pushed ${commit}, to be merged on the host`,
    landed: more.noticed
      ? `${name} got ${commit} some other way`
      : `${who} landed ${commit} in ${name}`,
    purged: `${who} purged the document ${name}`,
    asked: `${who} asked`,
    answered: more.actor === "agent" ? `${who} relayed a person's answer` : `${who} answered`,
    commented: `${who} commented on ${name}`,
    resolved: `${who} answered a comment`,
    edited: `${who} edited it`,
    noted: `${who} added a note`,
    started: `${name ?? who} claimed it`,
    stopped: more.tried ? "A try ended without a move" : `${who} gave it back`,
    documented: `${who} stored the document ${name}`,
    checked: `The check ${name} ${passed ? "passed" : "failed"}${stale ? " (stale)" : ""}`,
    cancelled: `${who} cancelled it`,
    reopened: `${who} reopened it`,
  };
  return sentences[event] ?? `${who}: ${event}`;
}
