// What the screens read. Asking for something keeps it up to date.

/** @import { Answers, Definitions, Shown } from "../types.js" */
/** @import { Problem } from "./server.js" */
import { remembering } from "../lib/values.js";
import { connection } from "./connection.js";
import { Latest } from "./latest.js";
import { get } from "./server.js";
import { isLive, madeAt, SNAPSHOT } from "./snapshot.js";

/** The counter of the server's on which each answer depends. */
const COUNTERS = /** @type {const} */ ({
  definitions: "definitions",
  "supporting-files": "definitions",
  source: "definitions",
  health: "health",
  tasks: "tasks",
  stats: "tasks",
  documents: "tasks",
  landing: "tasks",
  mentions: "tasks",
});

/** @type {Map<string, Latest<any>>} */
const answers = new Map();

/** Changes whenever that part of the project may have. @param {"definitions" | "tasks" | "health"} part */
export function version(part) {
  return `${connection.stream}.${connection.status?.[part]}`;
}

/**
 * @template {keyof Answers} Name @param {Name} name @param {string} [of]
 * @returns {{value?: Answers[Name], problems: Problem[]}}
 */
export function ask(name, of = "") {
  if (!isLive) return { value: SNAPSHOT[name]?.(of), problems: [] };
  const latest = slot(name, of);
  if (connection.state !== "open") return latest;
  return latest.follow(version(COUNTERS[name]), () => get(name, of));
}

/** Resolves once the answer has been read afresh. @param {keyof Answers} name @param {string} [of] */
export function askAgain(name, of = "") {
  return slot(name, of).reload(version(COUNTERS[name]), () => get(name, of));
}

/** The server does not watch the code, so it cannot tell when a check's result has gone stale. */
export function refreshEvidence() {
  const hasResults = connection.state === "open" && tasks().some((task) => task.evidence.length);
  if (hasResults) askAgain("tasks");
}

/** Drops the answers about single tasks and files, which only the last screen needed. */
export function forgetDetails() {
  for (const key of answers.keys()) if (!key.endsWith(" ")) answers.delete(key);
}

/** Only for a screen, which is not drawn before they have come. */
export function definitions() {
  return /** @type {Definitions} */ (ask("definitions").value);
}

export function tasks() {
  return ask("tasks").value?.tasks ?? [];
}

/** A task with its history, comments and questions. @param {string} id */
export function taskOf(id) {
  return tasks().find((task) => task.id === id);
}

const byFullId = remembering((/** @type {Definitions} */ { flows, agents, modules }) => {
  return new Map([...flows, ...agents, ...modules].map((one) => [fullId(one), one]));
});

/** Every definition, by its id with its kind. @returns {Map<string, Shown>} */
export function allDefinitions() {
  return byFullId(definitions());
}

/** As in `agent:custom:writer`. @param {{type: string, id: string}} shown */
export function fullId({ type, id }) {
  return `${type}:${id}`;
}

/** The present, which for a file is the time of its making. */
export function now() {
  return madeAt ? Date.parse(madeAt) : Date.now();
}

/** @param {string} name @param {string} of */
function slot(name, of) {
  const key = `${name} ${of && JSON.stringify(of)}`;
  const latest = answers.get(key) ?? new Latest();
  answers.set(key, latest);
  return latest;
}
