// What the browser keeps through a reload: drafts, and text that was typed and not yet sent.

import { connection } from "./connection.js";
import { isLive } from "./snapshot.js";

/** What the browser had no room for. It lasts until the tab is closed. @type {Map<string, unknown>} */
const unstored = new Map();

const prefix = () => `taskflow:${connection.status?.key}:`;

/** @param {string} name @returns {any} */
export function kept(name) {
  if (!isLive || unstored.has(name)) return unstored.get(name) ?? null;
  return JSON.parse(localStorage.getItem(prefix() + name) ?? "null");
}

/** @param {string} name @param {unknown} value Nothing is kept of `null`. */
export function keep(name, value) {
  unstored.delete(name);
  try {
    if (value === null) localStorage.removeItem(prefix() + name);
    else localStorage.setItem(prefix() + name, JSON.stringify(value));
  } catch {
    unstored.set(name, value);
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
