// Finds words in named texts.

import { bare } from "./format.js";

/**
 * @template T
 * @typedef {{item: T, id: string, name: string, texts: string[], lower: string[]}} Entry
 */

/** @param {string} query */
export function wordsOf(query) {
  return query.toLowerCase().split(/\s+/).filter(Boolean);
}

/** @template T @param {Entry<T>[]} entries @param {string[]} words */
export function matches(entries, words) {
  const isInText = (/** @type {Entry<T>} */ { name, lower }) =>
    words.every((word) => name.includes(word) || lower.some((text) => text.includes(word)));
  const inName = (/** @type {Entry<T>} */ { name }) =>
    words.filter((word) => name.includes(word)).length;
  const found = entries
    .filter(isInText)
    .map((entry) => ({ entry, rank: inName(entry) + exactness(entry, words) }));
  return found.sort((a, b) => b.rank - a.rank).map(({ entry }) => entry);
}

/** 2 if the query is the id, 1 if it is the id without `custom:`. @param {{id: string}} entry @param {string[]} words */
export function exactness({ id }, words) {
  return [bare(id), id].map((one) => one.toLowerCase()).lastIndexOf(words.join(" ")) + 1;
}

/**
 * The choices that `typed` names: by a whole id, else by an id without its prefixes, else by a title.
 * @template {{id: string, title: string}} T @param {T[]} choices @param {string} typed
 */
export function namedBy(choices, typed) {
  const is = (/** @type {string} */ text) => wordsOf(text).join(" ") === wordsOf(typed).join(" ");
  const tails = (/** @type {string} */ id) =>
    id.split(":").map((_, at, all) => all.slice(at).join(":"));
  const found = [
    choices.filter(({ id }) => id === typed.trim()),
    choices.filter(({ id }) => tails(id).some(is)),
    choices.filter(({ title }) => is(title)),
  ];
  return found.find((some) => some.length) ?? [];
}

/** The text around the first word that only the entry's text has. @param {Entry<unknown>} entry @param {string} query */
export function excerpt({ name, texts, lower }, query) {
  const word = wordsOf(query).find((one) => !name.includes(one)) ?? "";
  const index = word ? lower.findIndex((text) => text.includes(word)) : -1;
  if (index < 0) return null;
  const [text, start] = [texts[index], lower[index].indexOf(word)];
  const end = start + word.length;
  return [
    text.slice(Math.max(start - 50, 0), start),
    text.slice(start, end),
    text.slice(end, end + 90),
  ];
}
