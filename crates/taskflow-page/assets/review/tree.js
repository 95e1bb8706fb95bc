// The changed files, in their folders.

/** @import { Child } from "../lib/dom.js" */
/** @import { ChangedFile } from "../types.js" */
/** @import { Desk } from "./file.js" */
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { href, param, setQuery } from "../lib/router.js";
import { commentsOn } from "./comments.js";
import { changeOf } from "./file.js";
import { currentFile, goToFile } from "./pages.js";

const WIDE = matchMedia("(min-width: 1100px)");
const FEW_FILES = 8;

/** @param {Desk} desk */
export function fileTree(desk) {
  const { files } = desk.review;
  const [current, sought] = [currentFile(files), param("filter").toLowerCase()];
  /** @param {ChangedFile} file @param {string} name */
  const leaf = (file, name) => {
    const [change, { length }] = [changeOf(file), commentsOn(desk.review, file)];
    const props = {
      href: href("review", desk.task.id, { changes: param("changes"), file: file.key }),
      title: `${file.path} (${change})`,
      "aria-current": file === current,
      "data-change": change,
      "data-viewed": desk.viewed.has(file),
      onclick(/** @type {MouseEvent} */ event) {
        if (event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        goToFile(file);
      },
    };
    const comments = length > 0 && h("span.badge", { title: count(length, "comment") }, length);
    return h("li", { key: file.key }, h("a", props, h("span", name), comments));
  };
  const fitting = files.filter(({ path }) => path.toLowerCase().includes(sought));
  const filter = h("input", {
    "aria-label": "Filter the files",
    placeholder: "Filter the files",
    value: param("filter"),
    oninput: ({ target }) => setQuery({ filter: target.value }),
  });
  const viewed = files.filter(desk.viewed.has).length;
  return h(
    "details.file-tree",
    { open: WIDE.matches },
    h("summary", "Files ", h("small", `${viewed} of ${files.length} viewed`)),
    (files.length > FEW_FILES || sought) && filter,
    h("nav", { "aria-label": "Changed files" }, branches(fitting, 0, leaf)),
    !fitting.length && h("p.note", "No path has that."),
    h(
      "p.note.keys",
      [h("kbd", "J"), " ", h("kbd", "K"), " next and previous file"],
      [h("br"), h("kbd", "V"), " viewed, and on to the next"],
    ),
  );
}

/**
 * @param {ChangedFile[]} files @param {number} start How much of their paths the folders above show.
 * @param {(file: ChangedFile, name: string) => Child} leaf @returns {Child}
 */
function branches(files, start, leaf) {
  const groups = Map.groupBy(files, (file) => folderAt(file, start) || file);
  const items = [...groups].map(([group, inside]) => {
    if (typeof group !== "string") return leaf(group, group.path.slice(start));
    // A folder that holds only a folder shares its row.
    let name = group;
    for (;;) {
      const next = folderAt(inside[0], start + name.length);
      if (!next || inside.some((file) => folderAt(file, start + name.length) !== next)) break;
      name += next;
    }
    const content = branches(inside, start + name.length, leaf);
    return h("li", { key: name }, h("details", { open: true }, h("summary", name), content));
  });
  return h("ul", items);
}

/** The folder that comes next in a file's path, with its slash. @param {ChangedFile} file @param {number} start */
function folderAt({ path }, start) {
  return path.slice(start, path.indexOf("/", start) + 1);
}
