// The editor of one flow, agent or module: its session, its edits, and its form.

/** @import { DefinitionDraft, DefinitionKind, Shown } from "../types.js" */
/** @import { Fields } from "../lib/values.js" */
/** @import { Form } from "./kinds.js" */
/** @import { Editor } from "./toolbar.js" */
import { isLive } from "../data/snapshot.js";
import { allDefinitions, askAgain, fullId } from "../data/store.js";
import { h } from "../lib/dom.js";
import { href } from "../lib/router.js";
import { patchOf, valueAt, withValue } from "../lib/values.js";
import { facts } from "../parts/bits.js";
import { field, readOnly } from "../parts/fields.js";
import { projectErrors } from "../parts/problems.js";
import { sessionOf } from "./session.js";

/**
 * @typedef {Editor<DefinitionDraft> & {type: DefinitionKind, id: string, shown: Shown | undefined, isEditable: boolean}} DefinitionEditor
 */

/** @param {DefinitionKind} type @param {string} id @returns {DefinitionEditor | null} */
export function editorOf(type, id) {
  const name = fullId({ type, id });
  const onDisk = () => {
    const shown = allDefinitions().get(name);
    const value = shown ? { definition: shown.definition } : null;
    return { value, revision: shown?.revision ?? "" };
  };
  /** @type {import("./session.js").Session<DefinitionDraft> | null} */
  const session = sessionOf(name, onDisk());
  if (!session) return null;
  const shown = allDefinitions().get(name);
  return {
    type,
    id,
    shown,
    session,
    isEditable: isLive && !shown?.locked,
    twin: shown?.file ? { name: `file:${shown.file}`, href: href("source", shown.file) } : null,
    canCreate: !projectErrors(),
    reload: () => askAgain("definitions").then(onDisk),
    asText: ({ definition }) => asText(definition),
    request() {
      const { base, draft } = session;
      const agents = (draft.newAgents ?? []).filter(
        (agent) => !allDefinitions().has(`agent:${agent.id}`),
      );
      const patch = base.value && patchOf(base.value.definition, draft.definition);
      const own = patch
        ? { action: "patch", id: name, revision: base.revision, patch }
        : { action: "create", type, definition: draft.definition };
      const created = agents.map((definition) => ({ action: "create", type: "agent", definition }));
      return { edits: [...created, own], subject: name };
    },
  };
}

/** @param {DefinitionEditor} editor @param {Fields} definition @param {string} [field] Makes one step of a run of changes to it. */
export function setDefinition({ session }, definition, field) {
  session.change({ ...session.draft, definition }, field);
}

/** Its controls, or only the values where nothing can be changed. @param {DefinitionEditor} editor @param {Form} form */
export function formView(editor, form) {
  const { definition } = editor.session.draft;
  const specs = Object.entries(form);
  if (!editor.isEditable)
    return facts(
      specs.map(([path, spec]) => [spec.label, readOnly(spec, valueAt(definition, path))]),
    );
  const set = (/** @type {string} */ path, /** @type {unknown} */ value) =>
    setDefinition(editor, withValue(editor.session.draft.definition, path, value), path);
  const controls = specs.map(([path, spec]) =>
    field(spec, valueAt(definition, path), (value) => set(path, value)),
  );
  return h("div.stack", controls);
}

/** Keys that few need, folded away. @param {DefinitionEditor} editor @param {Form} form */
export function furtherSettings(editor, form) {
  const isSet = (/** @type {string} */ path) =>
    valueAt(editor.session.draft.definition, path) !== undefined;
  if (!editor.isEditable && !Object.keys(form).some(isSet)) return null;
  return h("details.further", h("summary", "Further settings"), formView(editor, form));
}

/** For comparing two versions by eye. @param {Fields} definition */
function asText(definition) {
  /** @param {unknown} value @returns {string} */
  const text = (value) => {
    if (Array.isArray(value)) return value.map((item) => `\n  ${text(item)}`).join("");
    return typeof value === "string" ? value : JSON.stringify(value);
  };
  return Object.entries(definition)
    .map(([key, value]) => `${key}: ${text(value)}`)
    .join("\n");
}
