// The diff of a task's branch.

/** @import { Task } from "../types.js" */
import { ask, askAgain } from "../data/store.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { button, emptyState, firstOf } from "../parts/bits.js";
import { diffView, foldout } from "../parts/diff.js";
import { problemList } from "../parts/problems.js";

const MOST_OPEN = 12;

/** @param {Task} task */
export function branchView(task) {
  const { value, problems } = ask("branch", task.id);
  const refresh = button("Refresh", () => askAgain("branch", task.id));
  if (value === undefined) return problemList(problems) || h("p.note", "Asking git…");
  if (!value) {
    return emptyState(
      "No branch yet",
      `Its changes show here once \`taskflow task start ${task.id} --branch\` has given it one.`,
    );
  }
  const { branch, base, diff, isCut, warnings } = value;
  const files = diff.split(/^diff --git /m).slice(1);
  const [shown, more] = firstOf(`branch ${task.id}`, files, 40);
  const rows = shown.map((text) => {
    const path = /b\/(.*)/.exec(text.slice(text.search(/ "?b\//)))?.[1] ?? "";
    return foldout(path, h("span.id", path), files.length <= MOST_OPEN, () => diffView(path, text));
  });
  const about = [
    h("code", branch),
    ` changes ${count(files.length, "file")} since it left `,
    h("code", base),
  ];
  return [
    h("div.row", h("p.grow", about, ". Only commits count. Task files are left out."), refresh),
    problemList(warnings, false),
    isCut && h("p.banner", "The diff is too long to show whole. Use git for the rest."),
    h("div.files", rows),
    more,
  ];
}
