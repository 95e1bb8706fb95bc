// What a change would do, shown before it is saved.

/** @import { Preview } from "../types.js" */
/** @import { Latest } from "../data/latest.js" */
import { post } from "../data/server.js";
import { version } from "../data/store.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { withCode } from "../parts/bits.js";
import { changeList } from "../parts/diff.js";
import { refusal } from "../parts/problems.js";

/** @typedef {{edits: object[], subject?: string}} Request */

/** Keeps `preview` that of `request`. @param {Latest<Preview>} preview @param {Request} request */
export function followPreview(preview, request) {
  return preview.follow(JSON.stringify([request, version("definitions")]), () =>
    post("preview", request),
  );
}

/** What stands in the way of saving. @param {Latest<Preview>} preview */
export function errorsOf({ value, problems }) {
  return problems.length ? problems : (value?.edited.errors ?? []);
}

/** The content of a dialog. @param {Latest<Preview>} preview */
export function review(preview) {
  const errors = errorsOf(preview);
  const edited = preview.isCurrent && !preview.problems.length ? preview.value?.edited : undefined;
  const installs = edited?.installs ?? [];
  const body = [
    refusal(preview.isCurrent ? errors : []),
    !preview.isCurrent && h("p.note", "Working out the changes…"),
    edited?.hints?.map((hint) => h("p.banner", withCode(hint))),
    edited && changeList("saved files", edited.changes, 6),
    edited?.changes.length === 0 && h("p.note", "This changes no file."),
    installs.length > 0 && [
      h("h3", `The next install will then make ${count(installs.length, "change")}`),
      changeList("installed files", installs, 0),
    ],
  ];
  return { body, isReady: Boolean(edited) && !errors.length };
}
