// Unified diffs, and lists of changed files.

/** @import { Change } from "../types.js" */
import { h } from "../lib/dom.js";
import { badge, firstOf } from "./bits.js";
import { problemList } from "./problems.js";

/** @type {Record<string, string>} */
const LINE_KINDS = { "+": "added", "-": "removed", "@": "place" };

/** @param {string} name Tells it from the screen's other diffs. @param {string} text Of one file. */
export function diffView(name, text) {
  const start = Math.max(text.search(/^@@/m), 0);
  // A new name or mode is a change too.
  const facts = text.slice(0, start).match(/^(old mode|new mode|rename from) .*\n/gm) ?? [];
  const hunks = facts.join("") + text.slice(start).replace(/\n$/, "");
  const [lines, more] = firstOf(`diff ${name}`, hunks.split("\n"), 400);
  const rows = lines.map((line) => h("span", { "data-line": LINE_KINDS[line[0]] }, `${line}\n`));
  return [h("pre.diff", rows), more];
}

/** Each file with its diff, which is open if there are few. @param {string} name @param {Change[]} changes */
export function changeList(name, changes, mostOpen = 3) {
  const [shown, more] = firstOf(name, changes, 40);
  const rows = shown.map(({ action, path, entry, backup, conflict, diff }) => {
    const subject = entry ? `${path} (${entry})` : path;
    const tone = conflict || action === "remove" ? "bad" : action === "create" ? "good" : "plain";
    const title = [
      badge(action, tone),
      h("span.id", subject),
      backup && h("small", `a copy goes to ${backup}`),
    ];
    const isOpen = changes.length <= mostOpen || Boolean(conflict);
    return foldout(subject, title, isOpen, () => [
      conflict && problemList([conflict], false),
      diff ? diffView(subject, diff) : h("p.note", "There is no diff to show."),
    ]);
  });
  return [h("div.files", rows), more];
}

/** Those that a person has opened or closed. @type {Map<string, boolean>} */
const toggled = new Map();

/**
 * A file's row, whose content is drawn only while it is open.
 * @param {string} key @param {import("../lib/dom.js").Child} title @param {boolean} startsOpen
 * @param {() => import("../lib/dom.js").Child} content
 */
export function foldout(key, title, startsOpen, content) {
  const state = `${key} ${startsOpen}`;
  const open = toggled.get(state) ?? startsOpen;
  const ontoggle = (/** @type {{target: HTMLDetailsElement}} */ { target }) =>
    toggled.set(state, target.open);
  return h("details", { key, open, ontoggle }, h("summary", title), open && content());
}
