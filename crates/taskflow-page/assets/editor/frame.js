// What stands around the editor of any definition: whose it is, who uses it, renaming and removing.

/** @import { Child } from "../lib/dom.js" */
/** @import { Preview, Shown } from "../types.js" */
/** @import { DefinitionEditor } from "./definition.js" */
import { Latest } from "../data/latest.js";
import { get, post } from "../data/server.js";
import { canEdit } from "../data/snapshot.js";
import { askAgain, fullId } from "../data/store.js";
import { h } from "../lib/dom.js";
import { go, href } from "../lib/router.js";
import {
  badge,
  button,
  definitionLink,
  firstOf,
  heading,
  section,
  withCode,
} from "../parts/bits.js";
import { openDialog } from "../parts/dialog.js";
import { installedBadge } from "../parts/installed.js";
import { allProblems, problemList } from "../parts/problems.js";
import { toast } from "../parts/toast.js";
import { takenAgents } from "./new-agents.js";
import { errorsOf, followPreview, review } from "./review.js";
import { previewOf, toolbar } from "./toolbar.js";

/** @param {DefinitionEditor} editor @param {Child} body @param {Child[]} actions @returns {import("../lib/router.js").Screen} */
export function frame(editor, body, ...actions) {
  const { id, type, shown, session } = editor;
  const title = session.draft.definition.title || id;
  const about = h(
    "p.row",
    h("span.id", id),
    badge(session.draft.definition.kind ?? type),
    shown &&
      badge(shown.overrides ? `${shown.source}, overrides ${shown.overrides}` : shown.source),
    shown && installedBadge(shown),
    shown?.file && h("small.id", shown.file),
  );
  return {
    title: `${title} (${type})`,
    body: [
      heading(title, about, actions, canEdit && shown && ownActions(editor, shown)),
      shown && whose(shown),
      editor.isEditable && toolbar(editor),
      takenAgents(editor),
      body,
    ],
  };
}

/** The draft's errors, or else the problems of the saved file. @param {DefinitionEditor} editor */
export function problemsView(editor) {
  const preview = previewOf(editor);
  if (preview) return problemList(errorsOf(preview), false);
  const isOwn = (/** @type {import("../data/server.js").Problem} */ { id, location }) =>
    id ? id === editor.session.name : location && location.file === editor.shown?.file;
  return problemList(allProblems().filter((problem) => isOwn(problem) && !("path" in problem)));
}

/** @param {DefinitionEditor} editor */
export function usedBy({ shown }) {
  const [users, more] = firstOf("users", shown?.usedBy ?? [], 20);
  const rows = users.map((user) =>
    h("li", h("small", `${user.split(":")[0]} `), definitionLink(user)),
  );
  const list = rows.length ? h("ul.stack.tight", rows) : h("p.note", "No flow, agent or bundle.");
  return section("Used by", list, more);
}

const packOf = (/** @type {string} */ source) => source.replace("pack:", "the pack ");

/** @param {Shown} shown */
function whose({ locked, source, kind, type }) {
  if (source === "project") return null;
  if (!locked) {
    const origin = source === "builtin" ? "taskflow" : packOf(source);
    const change =
      type === "agent" ? "Saving any change but an addition by extend" : "Saving a change";
    const note = `It comes from ${origin}. ${change} makes it the project's own copy.`;
    return canEdit && h("p.note", note);
  }
  const reason =
    source !== "builtin"
      ? `${packOf(source)} locks it, so that it is the same in every project that has it`
      : ["handover", "status-transition"].includes(kind)
        ? "it is a step of the default flow, whose gates must hold"
        : "it is one of the safety rules that every agent gets";
  const help = "To add to an agent, use a module of your own and `extend` in the config.";
  return h("p.banner", withCode(`Locked: ${reason}. ${help}`));
}

/** @param {DefinitionEditor} editor @param {Shown} shown */
function ownActions({ session }, shown) {
  /** @param {string} label @param {(shown: Shown) => void} action */
  const whenSaved = (label, action) =>
    button(label, () =>
      session.isDirty ? toast("Save or discard your changes first.") : action(shown),
    );
  return [
    !shown.installed &&
      !shown.isOnlyAPart &&
      h("a.button", { href: href("install", "", { add: fullId(shown) }) }, "Install"),
    shown.source === "project" && [
      h("a.button", { href: href("source", shown.file ?? "") }, "Edit as source"),
      !shown.overrides && whenSaved("Rename", rename),
      whenSaved("Remove", remove),
    ],
  ];
}

/** @param {Shown} shown */
function rename(shown) {
  /** @type {Latest<Preview>} */
  const preview = new Latest();
  const request = (/** @type {string} */ name) => ({
    edits: [{ action: "rename", id: fullId(shown), revision: shown.revision, to: name }],
  });
  openDialog({
    title: `Rename ${shown.id}`,
    about: "Its file and every reference to it change too. Open tasks follow.",
    action: "Rename",
    fields: () => ({ name: { label: "New id", required: true } }),
    below: ({ name }) =>
      name ? review(followPreview(preview, request(name))) : { body: null, isReady: false },
    async submit({ name }) {
      const id = await get("id", name);
      await post("edit", request(name));
      await askAgain("definitions");
      go(href(`${shown.type}s`, id));
      toast("Renamed.");
    },
  });
}

/** @param {Shown} shown */
function remove(shown) {
  /** @type {Latest<Preview>} */
  const preview = new Latest();
  const request = { edits: [{ action: "remove", id: fullId(shown), revision: shown.revision }] };
  openDialog({
    title: `Remove ${shown.id}`,
    action: "Remove",
    isDangerous: true,
    below: () => review(followPreview(preview, request)),
    async submit() {
      await post("edit", request);
      await askAgain("definitions");
      go(href(`${shown.type}s`));
      toast("Removed. A copy is in .taskflow/local/backups/.");
    },
  });
}
