// Compares JSON values, and makes changed copies of them.

/** @typedef {Record<string, any>} Fields A definition's keys, as `taskflow show --json` gives them. */

/** Whether two values are equal, whatever the order of their keys. @param {any} a @param {any} b @returns {boolean} */
export function same(a, b) {
  if (a === b) return true;
  if (!a || !b || typeof a !== "object" || a.constructor !== b.constructor) return false;
  return Object.keys({ ...a, ...b }).every((key) => same(a[key], b[key]));
}

/** The value at `path`, such as `script.name`. @param {any} value @param {string} path */
export function valueAt(value, path) {
  return path.split(".").reduce((inner, key) => inner?.[key], value);
}

/**
 * A copy of `object` with `value` at `path`. For `undefined` the key goes, and so does each object
 * that this leaves empty.
 * @template {object} T @param {T} object @param {string} path @param {unknown} value @returns {T}
 */
export function withValue(object, path, value) {
  const [key, ...rest] = path.split(".");
  const inner = rest.length ? withValue(valueAt(object, key) ?? {}, rest.join("."), value) : value;
  const copy = { ...object, [key]: inner };
  if (inner === undefined || (rest.length && same(inner, {}))) Reflect.deleteProperty(copy, key);
  return copy;
}

/** A copy of `list` whose item at `index` is `by` places later. @template T @param {T[]} list @param {number} index @param {number} by */
export function moved(list, index, by) {
  return list.toSpliced(index, 1).toSpliced(Math.max(index + by, 0), 0, list[index]);
}

/** A JSON Patch of whole keys. The library finds the bytes that differ within each. @param {Fields} before @param {Fields} after */
export function patchOf(before, after) {
  const changed = Object.keys({ ...before, ...after }).filter(
    (key) => !same(before[key], after[key]),
  );
  return changed.map((key) => {
    const op = after[key] === undefined ? "remove" : before[key] === undefined ? "add" : "replace";
    return { op, path: `/${key}`, value: after[key] };
  });
}

/** @template T @param {T[]} list */
export function unique(list) {
  return [...new Set(list)];
}

/** `make`, which remembers its answer for each argument. @template {object} A @template R @param {(argument: A) => R} make */
export function remembering(make) {
  /** @type {WeakMap<A, R>} */
  const known = new WeakMap();
  return (/** @type {A} */ argument) => {
    if (!known.has(argument)) known.set(argument, make(argument));
    return /** @type {R} */ (known.get(argument));
  };
}
