// One changed file: what has happened to it, and its lines with their comments.

/** @import { ChangedFile, FileContent, Piece, Review, Row, Task } from "../types.js" */
/** @import { Spot } from "./comments.js" */
/** @import { Reading } from "./reading.js" */
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { badge, button, firstOf, withCode } from "../parts/bits.js";
import { problemList } from "../parts/problems.js";
import { beginComment, commentForm, commentsOn, commentView } from "./comments.js";
import { holdPlace } from "./pages.js";

/**
 * @typedef {object} Desk What every part of the screen draws from.
 * @property {Task} task
 * @property {Review} review
 * @property {Reading} reading
 * @property {Spot[]} drafts
 * @property {ReturnType<typeof import("./viewed.js").viewedFiles>} viewed
 */

const FIRST_ROWS = 1000;
const OPENED_AT_ONCE = 200;

/** @type {Record<string, string>} */
const MODES = { file: "plain file", link: "symbolic link" };

/** @param {ChangedFile} file */
export function changeOf({ old, new: now }) {
  if (!old || !now) return old ? "deleted" : "added";
  return old.path === now.path ? "changed" : "renamed";
}

/** As in "+12 −3". @param {number} added @param {number} removed */
export function lineCounts(added, removed) {
  const [plus, minus] = [added, removed].map((number) => number.toLocaleString("en"));
  return h("span.line-counts", h("span", `+${plus}`), " ", h("span", `−${minus}`));
}

/** Asks for the file's diff, with the lines that have comments. @param {Desk} desk @param {ChangedFile} file */
export function contentOf({ review, reading, drafts }, file) {
  const comments = commentsOn(review, file).filter(({ comment }) => !comment.removed);
  const begun = drafts.filter(({ commit, path }) => commit === review.commit && path === file.path);
  const lines = new Set([...comments, ...begun].flatMap(({ line }) => line ?? []));
  return reading.file(review, file, [...lines]);
}

/** @param {Desk} desk @param {ChangedFile} file */
export function fileView(desk, file) {
  const [change, isViewed] = [changeOf(file), desk.viewed.has(file)];
  const modes = new Set([file.old, file.new].flatMap((side) => side?.mode ?? []));
  const isPlain = modes.size === 1 && modes.has("file");
  const tick = h("input", {
    type: "checkbox",
    "aria-label": `Viewed ${file.path}`,
    checked: isViewed,
    onchange: () => desk.viewed.toggle(file),
  });
  const head = h(
    "div.file-head",
    h("h2.id", change === "renamed" && `${file.old?.path} → `, file.path),
    change !== "changed" && badge(change, change === "deleted" ? "bad" : "accent"),
    !isPlain && badge([...modes].map((mode) => MODES[mode] ?? mode).join(" → "), "gate"),
    file.lines?.some(Boolean) && lineCounts(file.lines[0], file.lines[1]),
    h("label.push", tick, "Viewed"),
  );
  const props = { key: file.key, id: `file-${file.key}`, tabindex: -1 };
  return h("article.changed-file", props, head, !isViewed && body(desk, file));
}

/** @param {Desk} desk @param {ChangedFile} file */
function body(desk, file) {
  const { value, problems } = contentOf(desk, file);
  if (!value) return problemList(problems, false) || h("p.note", "Asking git…");
  return h("div", { mount: holdPlace }, problemList(problems, false), content(desk, file, value));
}

/** @param {Desk} desk @param {ChangedFile} file @param {FileContent} shown */
function content(desk, file, shown) {
  const isSame = file.old?.version === file.new?.version;
  const same = isSame && h("p.note", "Its content is the same.");
  if (shown.kind !== "text") {
    const sizes = shown.bytes.flatMap((bytes) => (bytes === null ? [] : count(bytes, "byte")));
    const what = shown.kind === "binary" ? "A binary file" : "Too large to show here";
    const way = shown.kind === "huge" && ` \`taskflow task diff ${desk.task.id}\` prints it.`;
    return [h("p.note", withCode(`${what}: ${sizes.join(" → ")}.${way || ""}`)), same];
  }
  if (!shown.rows.length) return h("p.note", "An empty file.");
  const [rows, more] = firstOf(`rows ${file.key}`, shown.rows, FIRST_ROWS);
  const comments = commentsOn(desk.review, file);
  // Tab stops once in a file, and the arrow keys reach its other lines.
  const stop = rows.find((row) => row.kind === "line" && (row.new || desk.review.fork));
  const drawn = rows.map((row) =>
    row.kind === "gap" ? gap(desk, file, row) : line(desk, file, row, comments, row === stop),
  );
  return [same, h("div.code-lines", { onkeydown: moveFocus }, drawn), more];
}

/** @param {Desk} desk @param {ChangedFile} file @param {{first: number, last: number}} row */
function gap({ reading }, file, { first, last }) {
  /** @param {string} label @param {number} from @param {number} to */
  const opener = (label, from, to) => button(label, () => reading.open(file, from, to));
  const length = last - first + 1;
  const openers =
    length <= OPENED_AT_ONCE
      ? opener(`Show ${count(length, "unchanged line")}`, first, last)
      : [
          opener(`Show the first ${OPENED_AT_ONCE}`, first, first + OPENED_AT_ONCE - 1),
          opener(`Show the last ${OPENED_AT_ONCE}`, last - OPENED_AT_ONCE + 1, last),
          h("span", `of ${count(length, "unchanged line")}`),
        ];
  return h("div.gap", { key: `gap ${first}` }, openers);
}

/**
 * @param {Desk} desk @param {ChangedFile} file @param {Extract<Row, {kind: "line"}>} row
 * @param {Review["comments"]} comments @param {boolean} isStop
 */
function line(desk, file, { old, new: now, pieces }, comments, isStop) {
  const { review, drafts, task } = desk;
  const [commit, side] = now ? [review.commit, file.new] : [review.fork, file.old];
  const spot = commit &&
    side &&
    side.mode !== "submodule" && { commit, path: side.path, line: now ?? old ?? 0 };
  // The style sheet draws them, so that they are not copied with the code.
  const numbers = [old, now].map((number) => h("span", { "data-number": number }));
  const label = `Comment on ${now ? "" : "the removed line "}${side?.path}:${now ?? old}`;
  const gutter = spot
    ? button(numbers, () => beginComment(task.id, spot), {
        class: "numbers",
        "aria-label": label,
        tabindex: isStop ? 0 : -1,
      })
    : h("span.numbers", numbers);
  const kind = old && now ? "same" : now ? "added" : "removed";
  const own = comments.filter(({ comment, line }) =>
    comment.removed ? review.fork && line && line === old : line && line === now,
  );
  const isBegun =
    spot &&
    drafts.some((one) => one.line === spot.line && one.path === spot.path && one.commit === commit);
  return h(
    "div",
    { key: `${old} ${now}` },
    h("div.code-line", { "data-line": kind }, gutter, h("pre", pieces.map(piece))),
    own.map((placed) => commentView(desk, placed)),
    isBegun && commentForm(desk, spot),
  );
}

/** @param {Piece} piece */
function piece({ text, isChanged, isSign }) {
  const shown = isSign ? h("span.sign", text) : text;
  return isChanged ? h("mark", shown) : shown;
}

/** The arrow keys go from line to line. @param {KeyboardEvent} event */
function moveFocus(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const lines = /** @type {HTMLElement} */ (event.currentTarget).querySelectorAll("button.numbers");
  const all = /** @type {HTMLElement[]} */ ([...lines]);
  const at = all.indexOf(/** @type {HTMLElement} */ (event.target));
  if (!step || at < 0) return;
  event.preventDefault();
  all[at + step]?.focus();
}
