// Compares JSON values, and makes changed copies of them.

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

/** The keys whose values differ. @param {Record<string, unknown>} before @param {Record<string, unknown>} after */
export function changedKeys(before, after) {
  return Object.keys({ ...before, ...after }).filter((key) => !same(before[key], after[key]));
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

/**
 * Both sides' changes of `base`. Where both changed one value, `mine` wins.
 * @param {any} base @param {any} mine @param {any} theirs @returns {any}
 */
export function merged(base, mine, theirs) {
  if (same(base, mine)) return theirs;
  const sides = [base, mine, theirs];
  if (sides.every((side) => side?.constructor === Object)) {
    const keys = Object.keys({ ...mine, ...theirs });
    const members = keys.map((key) => [key, merged(base[key], mine[key], theirs[key])]);
    return Object.fromEntries(members.filter(([, value]) => value !== undefined));
  }
  if (!sides.every(Array.isArray)) return mine;
  const [old, own, other] = sides.map(byIdentity);
  return Object.values(merged(old, own, other));
}

/** The items, each under what it is known by: an id, an edge's ends, or its whole value. @param {any[]} items */
function byIdentity(items) {
  /** @type {Record<string, unknown>} */
  const known = {};
  for (const item of items) {
    let key = JSON.stringify([item?.id ?? (item?.from ? [item.from, item.to, item.on] : item)]);
    while (key in known) key += " again";
    known[key] = item;
  }
  return known;
}
