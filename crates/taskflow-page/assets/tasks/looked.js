// How a task stood when the person last looked. A decision is about that, and not about what has
// arrived since.

/** @import { Event, Summary } from "../types.js" */
import { keep, kept } from "../data/kept.js";
import { route } from "../lib/router.js";

/** @typedef {Summary & {project?: string, commit?: string | null}} Shown With its project's key, in the inbox. */

/** @typedef {{asking: string, revision: number, commit: string | null}} Look */

/** The tasks that this screen has shown a decision for. @type {Set<string>} */
const visited = new Set();

/** @param {Shown} task */
const nameOf = (task) => `looked ${task.id}`;

/** What a task asks of a person stays the same until its next move. @param {Summary} task */
export const askingOf = (task) => `${task.status} ${task.since} ${task.waitsFor}`;

/** The first look at what the task asks now. @param {Shown} task @returns {Look} */
export function firstLook(task) {
  /** @type {Look | null} */
  const look = kept(nameOf(task), task.project);
  // The inbox gives a new question a new card. A task's own screen changes in place.
  const isReading = route.screen !== "inbox" && visited.has(task.id);
  visited.add(task.id);
  return look && (isReading || look.asking === askingOf(task)) ? look : lookAgain(task);
}

/** @param {Shown} task */
export function lookAgain(task) {
  const look = { asking: askingOf(task), revision: task.revision, commit: task.commit ?? null };
  keep(nameOf(task), look, task.project);
  return look;
}

/** @param {Shown} task */
export function forgetLook(task) {
  keep(nameOf(task), null, task.project);
}

export function forgetVisit() {
  visited.clear();
}

/** A person's own event is no news to them. @param {Shown} task @param {Event[]} [history] After their act. */
export function passOwnEvent(task, history) {
  /** @type {Look | null} */
  const look = kept(nameOf(task), task.project);
  if (look && history?.length === look.revision + 1) {
    keep(nameOf(task), { ...look, revision: history.length }, task.project);
  }
}

/** @param {Shown} task */
export function hasChanged(task) {
  const { revision, commit } = firstLook(task);
  return revision !== task.revision || commit !== (task.commit ?? null);
}
