// The editor of one flow, agent or module: its session, its edits, and its form.

/** @import { DefinitionDraft, DefinitionKind, Shown } from "../types.js" */
/** @import { Fields } from "../lib/values.js" */
/** @import { Form } from "./kinds.js" */
/** @import { Editor } from "./toolbar.js" */
import { canEdit } from "../data/snapshot.js";
import { allDefinitions, askAgain, definitions, fullId } from "../data/store.js";
import { h } from "../lib/dom.js";
import { href } from "../lib/router.js";
import { patchOf, valueAt, withValue } from "../lib/values.js";
import { facts } from "../parts/bits.js";
import { field, readOnly } from "../parts/fields.js";
import { projectErrors } from "../parts/problems.js";
import { sessionOf } from "./session.js";

/**
 * `extend` is the config's list for an agent, and `paragraph` a text that is to join that list.
 * @typedef {DefinitionDraft & {extend?: string[], paragraph?: string}} Draft
 * @typedef {Editor<Draft> & {type: DefinitionKind, id: string, shown: Shown | undefined, isEditable: boolean}} DefinitionEditor
 */

/** @param {DefinitionKind} type @param {string} id @returns {DefinitionEditor | null} */
export function editorOf(type, id) {
  const name = fullId({ type, id });
  const onDisk = () => {
    const shown = allDefinitions().get(name);
    if (!shown) return { value: null, revision: "" };
    const { extend } = definitions().settings;
    const added = type === "agent" && Object.hasOwn(extend, id) ? extend[id] : [];
    const value = { definition: shown.definition, ...(added.length > 0 && { extend: added }) };
    return { value, revision: [shown.revision, ...added].join(" ") };
  };
  /** @type {import("./session.js").Session<Draft> | null} */
  const session = sessionOf(name, onDisk());
  if (!session) return null;
  const shown = allDefinitions().get(name);
  return {
    type,
    id,
    shown,
    session,
    isEditable: canEdit && !shown?.locked,
    twin: shown?.file ? { name: `file:${shown.file}`, href: href("source", shown.file) } : null,
    canCreate: !projectErrors(),
    reload: () => askAgain("definitions").then(onDisk),
    asText: ({ definition, ...rest }) => asText({ ...definition, ...rest }),
    request() {
      const { base, draft } = session;
      const patch = base.value && patchOf(base.value.definition, draft.definition);
      const own = patch
        ? { action: "patch", id: name, revision: base.revision.split(" ")[0], patch }
        : { action: "create", type, definition: draft.definition };
      const [before, after] = [base.value?.extend ?? [], draft.extend ?? []];
      /** @param {string} action @param {string[]} ids @param {string[]} except */
      const each = (action, ids, except) =>
        ids.filter((one) => !except.includes(one)).map((module) => ({ action, id: name, module }));
      const edits = [
        ...(draft.newAgents ?? []).map((definition) => ({
          action: "create",
          type: "agent",
          definition,
        })),
        ...(patch?.length === 0 ? [] : [own]),
        ...each("extend", after, before),
        ...each("retract", before, after),
        ...(draft.paragraph ? [{ action: "add-paragraph", id: name, text: draft.paragraph }] : []),
      ];
      return { edits, subject: name };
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
