// The screen's address, which is the URL's fragment, and each history entry's scroll position.

import { afterDrawing, redraw } from "./dom.js";

/** @typedef {{title: string, body: import("./dom.js").Child, isLoading?: boolean}} Screen */

/** @typedef {Record<string, string | null | undefined>} Query */

export const route = { screen: "", id: "", query: new URLSearchParams() };

/** @type {Map<number, number>} */
const scrolled = new Map();
let entry = 0;

/** As in `#agents/custom:writer`. @param {string} screen @param {string} [id] @param {Query} [query] */
export function href(screen, id = "", query = {}) {
  const pairs = Object.entries(query).filter(([, value]) => value);
  const search = pairs.map(([name, value]) => `${name}=${readable(value ?? "")}`).join("&");
  return `#${screen}${id && `/${readable(id)}`}${search && `?${search}`}`;
}

/** The screen of a definition, given as `agent:custom:writer`. @param {string} fullId */
export function definitionHref(fullId) {
  const colon = fullId.indexOf(":");
  return href(`${fullId.slice(0, colon)}s`, fullId.slice(colon + 1));
}

/** Changes the query, without a new step for the Back button. @param {Query} changes */
export function setQuery(changes) {
  // An answer may come between a click on a link and its `hashchange`, and must not undo the click.
  if (history.state?.entry !== entry) return;
  const query = { ...Object.fromEntries(route.query), ...changes };
  history.replaceState(history.state, "", href(route.screen, route.id, query));
  readAddress();
  redraw();
}

/** @param {string} name */
export function param(name) {
  return route.query.get(name) ?? "";
}

/** @param {string} address */
export function go(address) {
  location.hash = address;
  follow();
}

/** @type {() => void} */
let onLeave = () => {};

/** @param {() => void} leave Called when another screen is about to show. */
export function startRouter(leave) {
  onLeave = leave;
  history.scrollRestoration = "manual";
  addEventListener("hashchange", follow);
  markEntry();
  readAddress();
}

function follow() {
  if (history.state?.entry === entry) return;
  scrolled.set(entry, scrollY);
  const { screen, id } = route;
  markEntry();
  readAddress();
  const isElsewhere = screen !== route.screen || id !== route.id;
  if (isElsewhere) onLeave();
  afterDrawing(() => {
    const isTyping = document.activeElement?.matches("header input");
    if (isElsewhere && !isTyping) document.querySelector("main")?.focus({ preventScroll: true });
    scrollTo(0, scrolled.get(entry) ?? (isElsewhere ? 0 : scrollY));
  });
}

function markEntry() {
  entry = history.state?.entry ?? Math.random();
  history.replaceState({ entry }, "");
}

function readAddress() {
  const [, screen, id, query] = /^#?([^/?]*)\/?([^?]*)\??(.*)/s.exec(location.hash) ?? [];
  route.screen = screen || "inbox";
  // Unlike `decodeURIComponent`, this takes a stray `%` as it is.
  route.id = new URLSearchParams(`id=${id}`).get("id") ?? "";
  route.query = new URLSearchParams(query);
}

/** @param {string} text */
function readable(text) {
  return encodeURIComponent(text).replace(/%(3A|2F|2C)/g, decodeURIComponent);
}
