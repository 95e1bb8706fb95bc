// Which files are on the screen. A large change is cut into pages, and the address names a file.

/** @import { ChangedFile } from "../types.js" */
import { afterDrawing } from "../lib/dom.js";
import { param, setQuery } from "../lib/router.js";
import { remembering } from "../lib/values.js";

const MOST_FILES = 15;
const MOST_LINES = 1200;

/** The key of the file that is kept at the top of the window while those above it arrive. */
let sought = "";

const pagesOf = remembering((/** @type {ChangedFile[]} */ files) => {
  /** @type {ChangedFile[][]} */
  const pages = [[]];
  let lines = 0;
  for (const file of files) {
    const [added, removed] = file.lines ?? [0, 0];
    const { length } = pages[pages.length - 1];
    lines += added + removed;
    if (length === MOST_FILES || (length > 0 && lines > MOST_LINES)) {
      pages.push([]);
      lines = added + removed;
    }
    pages[pages.length - 1].push(file);
  }
  return pages;
});

/** The file that the address names, or else the first. @param {ChangedFile[]} files */
export function currentFile(files) {
  return files.find(({ key }) => key === param("file")) ?? files[0];
}

/** The files that are shown with the current one. @param {ChangedFile[]} files */
export function currentPage(files) {
  const current = currentFile(files);
  return pagesOf(files).find((page) => page.includes(current)) ?? [];
}

/** @param {ChangedFile} file */
export function goToFile({ key }) {
  sought = key;
  setQuery({ file: key });
  afterDrawing(() => {
    elementOf(key)?.focus({ preventScroll: true });
    holdPlace();
  });
}

/** Goes on from the file that is being read. @param {ChangedFile[]} files @param {number} step */
export function stepFile(files, step) {
  const edges = (/** @type {ChangedFile} */ { key }) => elementOf(key)?.getBoundingClientRect();
  const inSight = (/** @type {ChangedFile} */ file) =>
    (edges(file)?.bottom ?? 0) > 0 && (edges(file)?.top ?? 0) < innerHeight;
  const from = [currentFile(files), ...currentPage(files)].find(inSight);
  const next = files[files.indexOf(from ?? currentFile(files)) + (from ? step : 0)];
  if (next) goToFile(next);
}

/** Call it when a file's content has been drawn. */
export function holdPlace() {
  elementOf(sought)?.scrollIntoView({ block: "start" });
}

/** Leaves the scrolling to the person, or starts with the file `key`. */
export function releasePlace(key = "") {
  sought = key;
}

/** @param {string} key */
function elementOf(key) {
  return document.getElementById(`file-${key}`);
}
