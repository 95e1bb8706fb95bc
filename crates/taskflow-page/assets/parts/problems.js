// Errors and warnings, each with a link to its place.

/** @import { Problem } from "../data/server.js" */
import { connection } from "../data/connection.js";
import { canEdit } from "../data/snapshot.js";
import { allDefinitions, ask, definitions, fullId } from "../data/store.js";
import { h } from "../lib/dom.js";
import { capitalised } from "../lib/format.js";
import { definitionHref, href } from "../lib/router.js";
import { heading, notFound, withCode } from "./bits.js";

const EDITABLE = /^\.taskflow\/(config\.json$|(modules|agents|flows)\/.*\.(md|json)$)/i;

/** Every problem of the project and of its tasks, errors first. */
export function allProblems() {
  const flows = definitions().flows.filter((flow) => flow.installed || flow.source === "project");
  const isShown = (/** @type {{key: string}} */ { key }) => key === (connection.status?.key ?? "");
  /** @type {Problem[]} */
  const all = [
    ...(connection.status?.warning ? [connection.status.warning] : []),
    ...(ask("health").value?.problems ?? []),
    ...flows.flatMap((flow) => flow.warnings),
    ...(ask("inbox").value?.projects.find(isShown)?.warnings ?? []),
  ];
  const once = new Map(
    all.map((one) => [JSON.stringify([one.message, one.location, one.task]), one]),
  );
  return [...once.values()].sort((a, b) => a.severity.localeCompare(b.severity));
}

/** @param {Problem[]} problems */
export function problemList(problems, hasLinks = true) {
  const items = problems.map((one) => problemItem(one, hasLinks ? placeOf(one) : plainPlace(one)));
  return items.length > 0 && h("ul.problems", items);
}

/** The errors of the project's files, if it has any. */
export function projectErrors() {
  const errors = allProblems().filter(({ severity }) => severity === "error");
  return problemList(errors.slice(0, 10));
}

/** The screen of a definition that does not exist or does not load. @param {string} what @param {string} back */
export function missingDefinition(what, back) {
  const errors = projectErrors();
  const about = "It cannot be shown, perhaps because of one of these errors.";
  return errors
    ? { title: `Cannot show the ${what}`, body: [heading(capitalised(what), about), errors] }
    : notFound(what, back);
}

/** Why something that a person has just asked for was not done. @param {Problem[]} problems */
export function refusal(problems) {
  return h("div.refusal", { role: "alert" }, problemList(problems, false));
}

/** @param {Problem} problem @param {import("../lib/dom.js").Child} more */
export function problemItem({ severity, code, message, help }, more) {
  return h(
    "li",
    { "data-severity": severity },
    h("p", h("strong", `${capitalised(severity)}: `), withCode(message), " ", h("small.id", code)),
    help && h("p.help", withCode(help)),
    more && h("p", more),
  );
}

/** @param {Problem} problem */
function plainPlace({ location }) {
  return location && h("span.id", `${location.file}:${location.line}`);
}

/** @param {Problem} problem */
function placeOf({ location, id, task }) {
  if (task) return h("a", { href: href("tasks", task) }, "Open the task");
  const text = location ? `${location.file}:${location.line}` : id;
  const all = allDefinitions();
  if (id?.startsWith("flow:") && all.has(id)) return h("a.id", { href: definitionHref(id) }, text);
  if (canEdit && location && EDITABLE.test(location.file)) {
    return h("a.id", { href: href("source", location.file, { line: `${location.line}` }) }, text);
  }
  const owner = all.get(id ?? "") ?? all.values().find((one) => one.file === location?.file);
  return owner
    ? h("a.id", { href: definitionHref(fullId(owner)) }, text)
    : text && h("span.id", text);
}
