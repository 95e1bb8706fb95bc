// The summaries of all tasks. The server sends only those that have changed.

/** @import { Answers, BoardNews, Diagnostic, Summary } from "../types.js" */
import { connection } from "./connection.js";
import { get } from "./server.js";

/** @typedef {{tasks: Summary[], taskWarnings: Diagnostic[]}} Summaries */

/** @typedef {Omit<Answers, "tasks"> & {tasks: Summaries}} Known What the page makes of each answer. */

/** @type {{stream: number, edition: number, byId: Map<string, Summary>}} */
let held = { stream: -1, edition: 0, byId: new Map() };

/** @returns {Promise<Summaries>} By priority. */
export async function loadSummaries() {
  // A new server counts its editions from zero again.
  if (held.stream !== connection.stream)
    held = { stream: connection.stream, edition: 0, byId: new Map() };
  /** @type {BoardNews} */
  const { edition, changed, removed, taskWarnings } = await get("tasks", `${held.edition}`);
  for (const id of removed) held.byId.delete(id);
  for (const task of changed) held.byId.set(task.id, task);
  held.edition = edition;
  const tasks = [...held.byId.values()];
  return {
    tasks: tasks.sort((a, b) => a.priority - b.priority || (a.id < b.id ? -1 : 1)),
    taskWarnings,
  };
}
