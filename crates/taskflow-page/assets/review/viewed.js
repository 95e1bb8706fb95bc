// The files that a person has ticked off. A tick goes when the file changes.

/** @import { ChangedFile } from "../types.js" */
import { keep, kept } from "../data/kept.js";
import { contentName } from "./reading.js";

/** @param {string} id The task. */
export function viewedFiles(id) {
  const names = new Set(kept(`viewed ${id}`));
  return {
    /** @param {ChangedFile} file */
    has: (file) => names.has(contentName(file)),
    /** @param {ChangedFile} file */
    toggle(file) {
      if (!names.delete(contentName(file))) names.add(contentName(file));
      keep(`viewed ${id}`, names.size ? [...names] : null);
    },
  };
}
