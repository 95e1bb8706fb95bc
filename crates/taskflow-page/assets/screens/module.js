// One module, in a form.

import { allDefinitions, ask, definitions } from "../data/store.js";
import { editorOf, formView, furtherSettings } from "../editor/definition.js";
import { frame, problemsView, usedBy } from "../editor/frame.js";
import { COMMON, furtherKeys, KINDS } from "../editor/kinds.js";
import { skillKeys } from "../editor/skill.js";
import { h } from "../lib/dom.js";
import { href } from "../lib/router.js";
import { definitionLink, firstOf, section } from "../parts/bits.js";
import { foldout } from "../parts/diff.js";
import { missingDefinition, problemList, projectErrors } from "../parts/problems.js";

/** @param {string} id */
export function moduleScreen(id) {
  const editor = editorOf("module", id);
  if (!editor) return missingDefinition(`module ${id}`, href("modules"));
  const { kind, modules } = editor.session.draft.definition;
  const saved = definitions().modules.find((module) => module.id === id);
  const included = saved?.includedText;
  const isSkillForm = kind === "skill" && editor.isEditable;
  const common = editor.isEditable ? COMMON : { description: COMMON.description };
  const summary = isSkillForm && { description: { label: "Summary in taskflow's lists" } };
  const main = [
    isSkillForm
      ? [
          formView(editor, { title: COMMON.title }),
          skillKeys(editor),
          formView(editor, { content: KINDS.skill.form.content }),
        ]
      : formView(editor, { ...common, ...KINDS[kind].form }),
    furtherSettings(editor, { ...summary, ...furtherKeys(kind) }),
    included !== undefined && section("The file's text", h("pre.text", included)),
    kind === "skill" && editor.shown && supportingFiles(id),
  ];
  /** @param {string} title @param {unknown} ids */
  const links = (title, ids) =>
    Array.isArray(ids) &&
    section(
      title,
      h(
        "ul.stack.tight",
        ids.map((one) => h("li", definitionLink(`module:${one}`))),
      ),
    );
  const isExtended = kind === "subagent" && !allDefinitions().has(`agent:${id}`);
  const members = [
    links("It holds", modules),
    isExtended && links("Added by extend", definitions().settings.extend[id]),
  ];
  const broken = saved?.error && [problemList([saved.error], false), projectErrors()];
  const about = section("Its kind", h("p", KINDS[kind].about));
  const side = [problemsView(editor), broken, about, members, usedBy(editor)];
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
