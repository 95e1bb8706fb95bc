// Small pieces that every screen is made of.

/** @import { Child, Props } from "../lib/dom.js" */
import { allDefinitions, now } from "../data/store.js";
import { h } from "../lib/dom.js";
import { dateOf, duration } from "../lib/format.js";
import { definitionHref } from "../lib/router.js";
import { toast } from "./toast.js";

/** How many rows of each long list have been asked for. @type {Map<string, number>} */
const shownRows = new Map();

/** @param {Child} label @param {() => unknown} onclick @param {Props} [props] */
export function button(label, onclick, props = {}) {
  return h("button", { type: "button", onclick: () => onclick(), ...props }, label);
}

/** A button with a sign for its text. @param {string} sign @param {string} label @param {() => unknown} onclick @param {Props} [props] */
export function signButton(sign, label, onclick, props = {}) {
  const look = { "aria-label": label, title: label, "data-look": "sign" };
  return button(sign, onclick, { ...look, ...props });
}

/** @param {Child} text @param {"gate" | "good" | "bad" | "accent" | "plain"} [tone] */
export function badge(text, tone = "plain") {
  return h("span.badge", { "data-tone": tone }, text);
}

/** A screen's title, what is to be said under it, and its buttons. @param {Child} title @param {Child} about @param {Child[]} actions */
export function heading(title, about, ...actions) {
  const words = h("div", h("h1", title), about && h("div.about", about));
  return h("div.heading", words, h("div.row", actions));
}

/** @param {string} title @param {Child[]} children */
export function section(title, ...children) {
  return h("section", h("h2", title), children);
}

/** @param {string} title @param {string} text @param {Child[]} actions */
export function emptyState(title, text, ...actions) {
  return h("div.empty", h("h2", title), h("p", withCode(text)), h("div.row", actions));
}

/** A screen for an address that leads nowhere. @param {string} what @param {string} back */
export function notFound(what, back) {
  const help = "It may have been renamed or removed, or its file may have an error.";
  const link = h("a.button", { href: back }, "Back to the list");
  const body = [heading("Not found", null), emptyState(`There is no ${what}`, help, link)];
  return { title: "Not found", body };
}

/** A screen whose data has not come yet. @param {string} title */
export function loading(title) {
  return { title, body: heading("Loading…", null), isLoading: true };
}

/** `text`, with what stands in backticks as code. @param {string} text */
export function withCode(text) {
  return text.split("`").map((piece, index) => (index % 2 ? h("code", piece) : piece));
}

/** A command with a button that copies it. @param {string} command */
export function copyable(command) {
  const copy = () =>
    navigator.clipboard.writeText(command).then(
      () => toast("Copied."),
      () => toast("The browser did not allow that. Select the command, and copy it."),
    );
  const copyButton = button("Copy", copy, { "aria-label": `Copy ${command}` });
  return h("div.copyable", h("code", command), copyButton);
}

/** How long ago something was. @param {string} time */
export function age(time, before = "", after = " ago") {
  const text = `${before}${duration((now() - Date.parse(time)) / 1000)}${after}`;
  return h("time", { datetime: time, title: dateOf(time) }, text);
}

/** @param {string} fullId As in `agent:custom:writer`. */
export function definitionLink(fullId) {
  const id = fullId.slice(fullId.indexOf(":") + 1);
  if (!allDefinitions().has(fullId)) return h("span.id", id);
  return h("a.id", { href: definitionHref(fullId) }, id);
}

/** @param {string} label @param {{label: Child, href: string, isCurrent: boolean}[]} links */
export function tabs(label, links) {
  const items = links.map((link) =>
    h("a", { href: link.href, "aria-current": link.isCurrent }, link.label),
  );
  return h("nav.tabs", { "aria-label": label }, items);
}

/** Each name with its value, where it has one. @param {[string, Child][]} pairs */
export function facts(pairs) {
  const known = pairs.filter(([, value]) => (Array.isArray(value) ? value.length : value));
  const rows = known.map(([name, value]) => h("div", { key: name }, h("dt", name), h("dd", value)));
  return h("dl.facts", rows);
}

/**
 * The first `step` of `items`, and a button for more.
 * @template T @param {string} name @param {T[]} items @param {number} step @returns {[T[], Child]}
 */
export function firstOf(name, items, step) {
  const shown = shownRows.get(name) ?? step;
  const more = () => shownRows.set(name, shown + step * 2);
  const label = `Show more (${(items.length - shown).toLocaleString("en")} left)`;
  const moreButton = items.length > shown && button(label, more, { "data-look": "more" });
  return [items.slice(0, shown), moreButton];
}
