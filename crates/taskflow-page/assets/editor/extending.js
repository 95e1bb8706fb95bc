// What the config's `extend` adds to an agent, which leaves the agent's own file alone.

/** @import { DefinitionEditor } from "./definition.js" */
import { definitions } from "../data/store.js";
import { h } from "../lib/dom.js";
import { unique, withValue } from "../lib/values.js";
import { definitionLink, section, signButton } from "../parts/bits.js";
import { field } from "../parts/fields.js";
import { picker } from "../parts/picker.js";

/** Whether a change to its own keys would copy it into the project. @param {DefinitionEditor} editor */
export function isBorrowed({ shown }) {
  return Boolean(shown && shown.source !== "project");
}

/** @param {DefinitionEditor} editor */
export function extensionView(editor) {
  const { session, id, isEditable } = editor;
  const { extend: own = [], paragraph, definition } = session.draft;
  const saved = session.saved.value?.extend ?? [];
  const all = definitions().agents.find((agent) => agent.id === id)?.extended ?? [];
  const ids = unique([...all.filter((module) => !saved.includes(module)), ...own]);
  const set = (/** @type {string[]} */ wanted) =>
    session.change(withValue(session.draft, "extend", wanted.length ? wanted : undefined));
  const rows = ids.map((module) => {
    const remove = () => set(own.filter((other) => other !== module));
    const end = own.includes(module)
      ? isEditable && signButton("×", `Remove ${module}`, remove)
      : h("small", "not for this agent alone");
    return h("li", { key: module }, h("span.grow", definitionLink(`module:${module}`)), end);
  });
  const listed = [...ids, ...(definition.modules ?? [])];
  const choices = definitions().modules.filter((module) => !listed.includes(module.id));
  const hint = "It is saved as a module of yours. The agent keeps following its original.";
  const controls = isEditable &&
    isBorrowed(editor) && [
      field({ label: "Add a paragraph", control: "prose", hint }, paragraph, (text) =>
        session.change(withValue(session.draft, "paragraph", text), "paragraph"),
      ),
      picker("Add a module", choices, (module) => set([...own, module]), { isClosed: true }),
    ];
  const list = rows.length > 0 && h("ol.list.compact", rows);
  return (list || controls) && section("Added by extend", list, controls);
}
