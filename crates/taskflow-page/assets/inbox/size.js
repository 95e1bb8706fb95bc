// The size of a card's change. It comes after the card, since git has to be asked.

/** @import { Card, ChangeSize, ChangeSizes } from "../types.js" */
import { connection } from "../data/connection.js";
import { Latest } from "../data/latest.js";
import { get } from "../data/server.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { lineCounts } from "../review/file.js";

/** @type {Map<string, Latest<ChangeSizes | null>>} */
const sizes = new Map();

/** It takes one line from the start, so that its arrival moves no card. @param {Card & {project: string}} task */
export function changeSize({ project, id, commit, revision }) {
  const key = `${project} ${id}`;
  const latest = sizes.get(key) ?? new Latest();
  sizes.set(key, latest);
  if (connection.state === "open") {
    latest.follow(`${commit} ${revision}`, () => get("change-size", id, project));
  }
  const { whole, since } = latest.value ?? {};
  /** @param {ChangeSize} size */
  const told = ({ files, added, removed }) => [
    count(files, "file"),
    " ",
    lineCounts(added, removed),
  ];
  return h(
    "p.note.change-size",
    whole && told(whole),
    since && [", since the last decision ", lineCounts(since.added, since.removed)],
  );
}
