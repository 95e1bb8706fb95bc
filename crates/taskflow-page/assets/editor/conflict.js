// What an editor shows when its file has changed under the draft, and how the two are merged.

/** @import { Keep, MergeConflict, Merged } from "../types.js" */
/** @import { Session } from "./session.js" */
import { post } from "../data/server.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { same } from "../lib/values.js";
import { button } from "../parts/bits.js";
import { attempt, openDialog } from "../parts/dialog.js";
import { projectErrors } from "../parts/problems.js";

/** @template T @param {{session: Session<T>, asText: (value: T) => string, canCreate: boolean}} editor */
export function conflictView({ session, asText, canCreate }) {
  const theirs = session.saved.value;
  const isStuck = theirs === null && !canCreate;
  /** @param {string} title @param {string} text */
  const side = (title, text) => {
    const props = { tabindex: 0, role: "group", "aria-label": title };
    return h("div", h("h3", title), h("pre.text.scroll", props, text));
  };
  const keepMine = () => attempt("The versions were not merged", () => merge(session, [], []));
  return h(
    "section.panel.gate",
    { role: "alert" },
    h("h2", "The file has changed while you were editing"),
    h(
      "p",
      isStuck
        ? "Restore or fix the file first. Your draft is kept meanwhile."
        : "Keeping your changes merges them with the file's, and asks wherever both changed the same thing. Nothing is written until you save, and Undo leads back to either version.",
    ),
    theirs === null && projectErrors(),
    h(
      "div.row",
      !isStuck && button("Keep my changes", keepMine, { "data-look": "primary" }),
      theirs !== null && button("Take the disk's version", () => session.rebase(theirs)),
    ),
    h(
      "div.halves",
      side("On the disk now", theirs === null ? "It is gone, or no longer loads." : asText(theirs)),
      side("Your draft", asText(session.draft)),
    ),
  );
}

/**
 * Puts the draft's changes on top of what the disk has now, or else asks about the conflicts.
 * @template T @param {Session<T>} session @param {MergeConflict[]} seen @param {Keep[]} choices For those.
 */
function merge(session, seen, choices) {
  /** @returns {Promise<Merged>} */
  const ask = async () => {
    const { base, draft, saved } = session;
    if (saved.value === null) return { value: draft, conflicts: [] };
    return post("merge", { base: base.value, mine: draft, theirs: saved.value, choices });
  };
  // The file may have changed again, and the choices are then about something else.
  return session.revise(ask, ({ value, conflicts }) =>
    !conflicts.length || same(conflicts, seen)
      ? session.rebase(value)
      : askAbout(session, conflicts, seen.length > 0),
  );
}

/** @template T @param {Session<T>} session @param {MergeConflict[]} conflicts @param {boolean} isAgain */
function askAbout(session, conflicts, isAgain) {
  /** @type {Keep[]} */
  const choices = [];
  const news = isAgain ? "The file has changed again. " : "";
  openDialog({
    title: `Settle ${count(conflicts.length, "conflict")}`,
    about: `${news}Both you and the file changed what is below. All other changes of both are kept.`,
    action: "Merge",
    below: () => ({
      body: conflicts.map((conflict, index) => question(conflict, index, choices)),
      isReady: conflicts.every((_, index) => choices[index]),
    }),
    submit: () => merge(session, conflicts, choices),
  });
}

/** @param {MergeConflict} conflict @param {number} index @param {Keep[]} choices */
function question({ place, mine, theirs, canKeepBoth }, index, choices) {
  /** @param {Keep} keep @param {string} label @param {import("../lib/dom.js").Child} [version] */
  const option = (keep, label, version) => {
    const radio = h("input", {
      type: "radio",
      name: `conflict-${index}`,
      checked: choices[index] === keep,
      onchange: () => {
        choices[index] = keep;
      },
    });
    return h("label.version", radio, h("span", label), version);
  };
  const shown = (/** @type {unknown} */ value) =>
    value === null
      ? h("small", "Removed")
      : h("code", typeof value === "string" ? value : JSON.stringify(value, null, 2));
  return h(
    "fieldset.conflict",
    h("legend", place.slice(place[0] === "definition" ? 1 : 0).join(" › ")),
    option("mine", "Yours", shown(mine)),
    option("theirs", "The file's", shown(theirs)),
    canKeepBoth && option("both", "Both, yours first"),
  );
}
