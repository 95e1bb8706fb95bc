// What the screens read. Asking for something keeps it up to date.

/** @import { Definitions, Shown } from "../types.js" */
/** @import { Known } from "./summaries.js" */
/** @import { Problem } from "./server.js" */
import { remembering } from "../lib/values.js";
import { connection } from "./connection.js";
import { Latest } from "./latest.js";
import { get } from "./server.js";
import { isLive, madeAt, SNAPSHOT } from "./snapshot.js";
import { loadSummaries } from "./summaries.js";

/** The counter of the server's on which each answer depends. */
const COUNTERS = /** @type {const} */ ({
  definitions: "definitions",
  "supporting-files": "definitions",
  source: "definitions",
  health: "health",
  tasks: "tasks",
  "whole-task": "tasks",
  inbox: "everyTask",
  agents: "agents",
  stats: "tasks",
  documents: "tasks",
  landing: "tasks",
  mentions: "tasks",
});

const CARDS_AT_ONCE = 25;

let wantedCards = CARDS_AT_ONCE;

/** @type {Map<string, Latest<any>>} */
const answers = new Map();

/** Changes whenever that part of the project may have. @param {typeof COUNTERS[keyof Known]} part */
export function version(part) {
  const { stream, projects, status } = connection;
  return `${stream}.${part === "everyTask" ? projects.map(({ tasks }) => tasks) : status?.[part]}`;
}

/**
 * @template {keyof Known} Name @param {Name} name @param {string} [of]
 * @returns {{value?: Known[Name], problems: Problem[]}}
 */
export function ask(name, of = "") {
  if (!isLive) return { value: SNAPSHOT[name]?.(of), problems: [] };
  const latest = slot(name, of);
  if (connection.state !== "open") return latest;
  return latest.follow(version(COUNTERS[name]), () => load(name, of));
}

/** Resolves once the answer has been read afresh. @param {keyof Known} name @param {string} [of] */
export function askAgain(name, of = "") {
  return slot(name, of).reload(version(COUNTERS[name]), () => load(name, of));
}

/** Reads the inbox again, and the task `id` if it has been opened. @param {string} id */
export function askAgainAbout(id) {
  const isOpened = answers.has(keyOf("whole-task", id));
  return Promise.all([askAgain("inbox"), isOpened && askAgain("whole-task", id)]);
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

/** The task with its history, once that has come. @param {string} id */
export function taskOf(id) {
  const { value, problems } = ask("whole-task", id);
  return problems.some(({ code }) => code === "unknown-task") ? undefined : value;
}

/** How many things need a person, in all projects. */
export function inboxCount() {
  return (ask("inbox").value?.projects ?? []).reduce((sum, { count }) => sum + count, 0);
}

export function askForMoreCards() {
  wantedCards += CARDS_AT_ONCE;
  return askAgain("inbox");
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

/** @param {keyof Known} name @param {string} of */
function load(name, of) {
  if (name === "tasks") return loadSummaries();
  return get(name, name === "inbox" ? `${wantedCards}` : of);
}

/** @param {string} name @param {string} of */
function slot(name, of) {
  const key = keyOf(name, of);
  const latest = answers.get(key) ?? new Latest();
  answers.set(key, latest);
  return latest;
}

/** @param {string} name @param {string} of */
function keyOf(name, of) {
  return `${name} ${of && JSON.stringify(of)}`;
}
