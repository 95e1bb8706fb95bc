// The whole text of a definition's file, or of the config. It need not parse, so it can be fixed here.

import { canEdit } from "../data/snapshot.js";
import { allDefinitions, ask, askAgain, fullId } from "../data/store.js";
import { errorsOf } from "../editor/review.js";
import { sessionOf } from "../editor/session.js";
import { previewOf, toolbar } from "../editor/toolbar.js";
import { h } from "../lib/dom.js";
import { definitionHref, href, param } from "../lib/router.js";
import { heading, notFound } from "../parts/bits.js";
import { allProblems, problemList } from "../parts/problems.js";

/** @param {string} file */
export function sourceScreen(file) {
  if (!canEdit) return notFound("editor in a read-only page", href("modules"));
  const onDisk = () => {
    const { value, problems } = ask("source", file);
    const isGone = problems.some(({ code }) => code === "missing-file");
    return value && !isGone
      ? { value: value.text, revision: value.revision }
      : { value: null, revision: "" };
  };
  const { value, problems } = ask("source", file);
  const owner = allDefinitions()
    .values()
    .find((one) => one.file === file);
  const twin = owner ? { name: fullId(owner), href: definitionHref(fullId(owner)) } : null;
  const top = heading(file, null, twin && h("a.button", { href: twin.href }, "Edit in the form"));
  const session = value || problems.length ? sessionOf(`file:${file}`, onDisk()) : null;
  if (!session) return { title: file, body: [top, problemList(problems, false)] };

  /** @type {import("../editor/toolbar.js").Editor<string>} */
  const editor = {
    session,
    request: () => ({
      edits: [
        { action: "replace-text", file, revision: session.base.revision, text: session.draft },
      ],
    }),
    reload: () => askAgain("source", file).then(onDisk),
    asText: (text) => text,
    twin,
    canCreate: false,
  };
  const preview = previewOf(editor);
  const all = preview
    ? [...errorsOf(preview), ...(preview.value?.edited.warnings ?? [])]
    : allProblems();
  const own = all.filter(
    (problem) => problem.location?.file === file || (preview && problem.severity === "error"),
  );
  const text = h("textarea.source", {
    "aria-label": `The text of ${file}`,
    spellcheck: "false",
    value: session.draft,
    oninput: ({ target }) => session.change(target.value, "text"),
    mount: selectLine,
  });
  const masks =
    session.draft.includes("***") &&
    h("p.note", "*** may stand for a secret. It keeps its real value if the name before it stays.");
  const side = [problemList(own, false) || h("p.note", "No problem is known in this file."), masks];
  return { title: file, body: [top, toolbar(editor), h("div.split", text, h("div.side", side))] };
}

/** @param {HTMLTextAreaElement} area */
function selectLine(area) {
  const lines = area.value.split("\n");
  const index = Math.min(+param("line"), lines.length) - 1;
  if (!(index >= 0)) return;
  const start = lines.slice(0, index).reduce((sum, line) => sum + line.length + 1, 0);
  area.focus();
  area.setSelectionRange(start, start + lines[index].length);
  area.scrollTop = (area.scrollHeight * index) / lines.length - area.clientHeight / 2;
}
