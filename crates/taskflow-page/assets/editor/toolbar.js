// What every editor has: undo, redo, the diff before saving, and the way out of a conflict.

/** @import { Request } from "./review.js" */
/** @import { Saved, Session } from "./session.js" */
import { post } from "../data/server.js";
import { h } from "../lib/dom.js";
import { button } from "../parts/bits.js";
import { openDialog } from "../parts/dialog.js";
import { toast } from "../parts/toast.js";
import { conflictView } from "./conflict.js";
import { followPreview, review } from "./review.js";
import { draftNames } from "./session.js";

/**
 * @template T
 * @typedef {object} Editor
 * @property {Session<T>} session
 * @property {() => Request} request The edits that would save the draft.
 * @property {() => Promise<Saved<T>>} reload Reads what is on the disk again.
 * @property {(value: T) => string} asText
 * @property {{name: string, href: string} | null} twin The other editor of the same file.
 * @property {boolean} canCreate Whether saving could make the file again, if it is gone.
 */

/** The one on the screen. @type {Editor<any> | null} */
let current = null;

/** Call it before each drawing of a screen. */
export function leaveEditor() {
  current = null;
}

/** @param {KeyboardEvent} event */
export function editorKey(event) {
  const editor = current;
  if (!editor || !(event.ctrlKey || event.metaKey) || document.querySelector("dialog")) return;
  const key = event.key.toLowerCase();
  // What is typed in the search or a picker is no part of the draft, and has the browser's own undo.
  if (key !== "s" && event.target instanceof Element && event.target.closest("form")) return;
  if (key === "s") openReview(editor);
  else if (key === "y" || (key === "z" && event.shiftKey)) editor.session.redo();
  else if (key === "z") editor.session.undo();
  else return;
  event.preventDefault();
}

/** The preview of the draft, unless it is just what is saved. @template T @param {Editor<T>} editor */
export function previewOf({ session, request }) {
  if (!session.isDirty || session.isInConflict) return null;
  return session.isSaving ? session.preview : followPreview(session.preview, request());
}

/** @template T @param {Editor<T>} editor */
export function toolbar(editor) {
  current = editor;
  const { session, twin } = editor;
  const canSave = session.isDirty && !session.isInConflict;
  const state = session.isInConflict
    ? "The file has changed. Choose a version at the top of the page."
    : session.base.value === null
      ? "Not saved yet"
      : session.isDirty
        ? "Unsaved changes"
        : "Saved";
  const hasTwinDraft = twin && draftNames().includes(twin.name);
  const twinLink =
    hasTwinDraft && h("a", { href: twin.href }, "unsaved changes in its other editor");
  return [
    h(
      "div.toolbar",
      button("Undo", () => session.undo(), { "aria-disabled": !session.canUndo, title: "Ctrl+Z" }),
      button("Redo", () => session.redo(), {
        "aria-disabled": !session.canRedo,
        title: "Ctrl+Shift+Z",
      }),
      h("small.grow", { role: "status", "data-dirty": session.isDirty }, state),
      button("Discard", () => session.isDirty && discard(session), {
        "aria-disabled": !session.isDirty,
      }),
      button("Review and save", () => openReview(editor), {
        "data-look": "primary",
        "aria-disabled": !canSave,
        title: "Ctrl+S",
      }),
    ),
    session.isInConflict && conflictView(editor),
    twinLink && h("p.banner", "This file also has ", twinLink, "."),
  ];
}

/** @template T @param {Session<T>} session */
function discard(session) {
  if (session.saved.value !== null) {
    session.rebase(session.saved.value);
    toast("Discarded. Undo brings it back.");
    return;
  }
  openDialog({
    title: "Discard the draft",
    about: "It is in no file, so it will be gone.",
    action: "Discard",
    isDangerous: true,
    submit() {
      session.close();
      location.hash = location.hash.split("/")[0].replace("source", "modules");
    },
  });
}

/** @template T @param {Editor<T>} editor */
function openReview({ session, request, reload }) {
  if (!(session.isDirty || session.pending) || session.isInConflict) return;
  openDialog({
    title: "Review the changes",
    action: "Save",
    below() {
      if (session.pending) return { body: null, isReady: false };
      if (!session.isInConflict)
        return review(
          session.isSaving ? session.preview : followPreview(session.preview, request()),
        );
      const news = "The file has just changed on the disk. Press Cancel to see both versions.";
      return { body: h("p.banner", news), isReady: false };
    },
    async submit() {
      session.isSaving = true;
      try {
        await post("edit", request());
        session.settle(await reload());
        toast("Saved. Your coding agents get it at the next install.");
      } finally {
        session.isSaving = false;
      }
    },
  });
}
