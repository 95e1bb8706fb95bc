// One module, in a form.

import { ask, definitions } from "../data/store.js";
import { editorOf, formView, furtherSettings } from "../editor/definition.js";
import { frame, problemsView, usedBy } from "../editor/frame.js";
import { COMMON, furtherKeys, KINDS } from "../editor/kinds.js";
import { h } from "../lib/dom.js";
import { href } from "../lib/router.js";
import { definitionLink, firstOf, section } from "../parts/bits.js";
import { foldout } from "../parts/diff.js";
import { missingDefinition } from "../parts/problems.js";

/** @param {string} id */
export function moduleScreen(id) {
  const editor = editorOf("module", id);
  if (!editor) return missingDefinition(`module ${id}`, href("modules"));
  const { kind, modules } = editor.session.draft.definition;
  const included = definitions().modules.find((module) => module.id === id)?.includedText;
  const form = editor.isEditable
    ? { ...COMMON, ...KINDS[kind].form }
    : { description: COMMON.description, ...KINDS[kind].form };
  const main = [
    formView(editor, form),
    furtherSettings(editor, furtherKeys(kind)),
    included !== undefined && section("The file's text", h("pre.text", included)),
    kind === "skill" && editor.shown && supportingFiles(id),
  ];
  const links =
    Array.isArray(modules) && modules.map((one) => h("li", definitionLink(`module:${one}`)));
  const members = links && section("It holds", h("ul.stack.tight", links));
  const about = section("Its kind", h("p", KINDS[kind].about));
  const side = [problemsView(editor), about, members, usedBy(editor)];
  return frame(editor, h("div.split", h("div.stack", main), h("div.side", side)));
}

/** @param {string} id */
function supportingFiles(id) {
  const files = ask("supporting-files", id).value ?? [];
  const [shown, more] = firstOf("supporting files", files, 40);
  const rows = shown.map(({ path, text }) =>
    foldout(path, h("span.id", path), files.length <= 3, () =>
      text === null
        ? h("p.note", "It is not shown: it is binary, large, or a place for secrets.")
        : h("pre.text", text),
    ),
  );
  return (
    files.length > 0 && section("Files that are installed with it", h("div.files", rows), more)
  );
}
