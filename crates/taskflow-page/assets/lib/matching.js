// Finds words in named texts.

/**
 * @template T
 * @typedef {{item: T, name: string, texts: string[], lower: string[]}} Entry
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
  const found = entries.filter(isInText).map((entry) => ({ entry, rank: inName(entry) }));
  return found.sort((a, b) => b.rank - a.rank).map(({ entry }) => entry);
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
