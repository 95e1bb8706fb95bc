// The list of flows, of agents or of modules, and the start of a new one.

/** @import { DefinitionKind, Shown } from "../types.js" */
import { Latest } from "../data/latest.js";
import { findDefinitions } from "../data/search-index.js";
import { failure, get, post } from "../data/server.js";
import { canEdit } from "../data/snapshot.js";
import { allDefinitions, definitions, fullId } from "../data/store.js";
import { KINDS } from "../editor/kinds.js";
import { draftNames, startDraft } from "../editor/session.js";
import { h } from "../lib/dom.js";
import { capitalised, count } from "../lib/format.js";
import { definitionHref, go, param, setQuery } from "../lib/router.js";
import { badge, button, emptyState, firstOf, heading } from "../parts/bits.js";
import { openDialog } from "../parts/dialog.js";
import { select } from "../parts/fields.js";
import { installedBadge } from "../parts/installed.js";
import { allProblems, problemList } from "../parts/problems.js";

const ABOUT = {
  flow: "A flow connects agents: who works on a task, in which order, and where a person must agree.",
  agent: "An agent is a prompt that is made of modules. It is installed as a command.",
  module: "A module is one small piece: some prompt text, a skill, a subagent, a hook or a server.",
};

/** @type {[string, string][]} */
const KIND_OPTIONS = Object.keys(KINDS).map((kind) => [kind, kind]);

/** @param {DefinitionKind} type */
export function libraryScreen(type) {
  const title = `${capitalised(type)}s`;
  /** @type {Shown[]} */
  const all = param("q")
    ? findDefinitions(param("q")).map(({ item }) => item)
    : definitions()[`${type}s`].toSorted(
        (a, b) => Number(b.source === "project") - Number(a.source === "project"),
      );
  const fitting = all.filter(
    (one) => one.type === type && (!param("kind") || one.kind === param("kind")),
  );
  const [shown, more] = firstOf(title, fitting, 50);
  const drafts = draftNames();
  const unsaved = drafts
    .filter((name) => name.startsWith(`${type}:`) && !allDefinitions().has(name))
    .map((name) => {
      const link = h("a.grow", { href: definitionHref(name) }, name.slice(type.length + 1));
      return h("li", { key: name }, link, badge("Not saved yet", "gate"));
    });
  const rows = shown.map((one) => row(one, drafts));
  const isBroken = (/** @type {import("../data/server.js").Problem} */ { severity, location }) =>
    severity === "error" && location?.file.includes(`/${type}s/`);
  const filter = h("input", {
    type: "search",
    "aria-label": `Filter the ${type}s`,
    placeholder: "Filter by any word",
    value: param("q"),
    oninput: ({ target }) => setQuery({ q: target.value }),
  });
  const kinds =
    type === "module" &&
    select(
      [["", "Any kind"], ...KIND_OPTIONS],
      param("kind"),
      (kind) => setQuery({ kind }),
      "Filter by kind",
    );
  const add =
    canEdit && button(`New ${type}`, () => newDefinition(type), { "data-look": "primary" });
  const total = h("small", { role: "status" }, count(fitting.length, type));
  const body = [
    heading(title, ABOUT[type], add),
    problemList(allProblems().filter(isBroken).slice(0, 10)),
    h("div.row.filters", filter, kinds, total),
    rows.length + unsaved.length
      ? h("ul.list", unsaved, rows)
      : emptyState(`No ${type} fits`, "Try fewer words, or another kind."),
    more,
  ];
  return { title, body };
}

/** Asks for a name, and opens a draft under it. @param {DefinitionKind} type @param {import("../types.js").DefinitionDraft} [original] What to copy. */
export function newDefinition(type, original) {
  const asksKind = type === "module" && !original;
  /** @type {Latest<string>} */
  const latestId = new Latest();
  const hintFor = (/** @type {string | undefined} */ title) => {
    const id = title ? latestId.follow(title, () => get("id", title)) : null;
    return id?.value && !id.problems.length ? `Its id will be \`${id.value}\`.` : "A few words.";
  };
  openDialog({
    title: original ? `Copy the ${type}` : `New ${type}`,
    action: "Start the draft",
    values: { kind: "section" },
    fields: ({ title, kind }) => ({
      title: { label: "Name", required: true, hint: hintFor(title) },
      ...(asksKind && {
        kind: { label: "Kind", control: "select", options: KIND_OPTIONS, hint: KINDS[kind].about },
      }),
    }),
    async submit({ title, kind }) {
      const draft = await post("new-draft", {
        kind: asksKind ? kind : type,
        name: title,
        original,
      });
      const { id } = draft.definition;
      const name = fullId({ type, id });
      if (allDefinitions().has(name) || draftNames().includes(name))
        throw failure("exists", `\`${id}\` exists already`, "Choose another name.");
      startDraft(name, draft);
      go(definitionHref(name));
    },
  });
}

/** @param {Shown & {warnings?: unknown[]}} shown @param {string[]} drafts */
function row(shown, drafts) {
  const hasDraft = drafts.includes(fullId(shown)) || drafts.includes(`file:${shown.file}`);
  const link = h("a", { href: definitionHref(fullId(shown)) }, shown.title);
  const marks = [
    hasDraft && badge("Unsaved changes", "gate"),
    Boolean(shown.warnings?.length) && badge(count(shown.warnings?.length ?? 0, "warning"), "gate"),
    installedBadge(shown),
    shown.locked && badge("Locked"),
    shown.type === "module" && badge(shown.kind),
    badge(shown.source, shown.source === "project" ? "accent" : "plain"),
  ];
  const about = shown.description && h("p.note", shown.description);
  const words = h("div.grow", link, " ", h("small.id", shown.id), about);
  return h("li", { key: shown.id }, words, h("div.row", marks));
}
