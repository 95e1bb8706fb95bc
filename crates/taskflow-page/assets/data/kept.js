// What the browser keeps through a reload: drafts, and text that was typed and not yet sent.

import { connection } from "./connection.js";
import { isLive } from "./snapshot.js";

/** What the browser had no room for. It lasts until the tab is closed. @type {Map<string, unknown>} */
const unstored = new Map();

const prefix = (project = connection.status?.key) => `taskflow:${project}:`;

/** @param {string} name @param {string} [project] The key of another than this tab's. @returns {any} */
export function kept(name, project) {
  const key = prefix(project) + name;
  if (!isLive || unstored.has(key)) return unstored.get(key) ?? null;
  return JSON.parse(localStorage.getItem(key) ?? "null");
}

/** @param {string} name @param {unknown} value Nothing is kept of `null`. @param {string} [project] */
export function keep(name, value, project) {
  const key = prefix(project) + name;
  unstored.delete(key);
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
  } catch {
    unstored.set(key, value);
  }
}

/** Whether a reload would lose something. */
export function isOutOfRoom() {
  return unstored.size > 0;
}

/** The names that start with `start`, without it. @param {string} start */
export function keptNames(start) {
  const keys = isLive ? Object.keys(localStorage) : [];
  const whole = prefix() + start;
  return keys.filter((key) => key.startsWith(whole)).map((key) => key.slice(whole.length));
}

/** @param {(name: string) => void} listener Hears what another tab has kept. */
export function onKeptElsewhere(listener) {
  addEventListener("storage", ({ key }) => {
    if (key?.startsWith(prefix())) listener(key.slice(prefix().length));
  });
}
