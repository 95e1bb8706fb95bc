// Comments on lines: reading them, answering them, and writing one.

/** @import { ChangedFile, PlacedComment, Review } from "../types.js" */
/** @import { Problem } from "../data/server.js" */
/** @import { Desk } from "./file.js" */
import { keep, kept, keptNames } from "../data/kept.js";
import { problemsOf } from "../data/server.js";
import { afterDrawing, h, redraw } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { age, badge, button } from "../parts/bits.js";
import { openDialog } from "../parts/dialog.js";
import { refusal } from "../parts/problems.js";
import { act } from "../tasks/actions.js";
import { goToFile } from "./pages.js";

/** @typedef {{commit: string, path: string, line: number}} Spot A line that can have a comment. */

/** Why each draft was not taken, or `null` while it is being sent. @type {Map<string, Problem[] | null>} */
const sent = new Map();

/** @param {Review} review @param {ChangedFile} file */
export function commentsOn({ comments }, file) {
  return comments.filter(({ path, comment }) => path === (comment.removed ? file.old : file)?.path);
}

/** Every comment, also those whose line is no longer in the diff. @param {Desk} desk */
export function conversation(desk) {
  const { comments, files } = desk.review;
  const open = comments.filter(({ comment }) => !comment.resolved).length;
  const items = comments.map((placed) => {
    const { comment, path, line, quote } = placed;
    const file = files.find((one) => commentsOn(desk.review, one).includes(placed));
    const place = `${path}:${line ?? comment.line}`;
    const head = file
      ? button(place, () => goToFile(file), { "data-look": "place" })
      : h("span.id", place);
    return h("li", { key: comment.number }, commentView(desk, placed, head, quote));
  });
  const about = `${count(comments.length, "comment")}, ${open || "none"} open`;
  return h(
    "details.conversation",
    // It does not open by itself under someone who is writing the first comment further down.
    { hidden: !comments.length, mount: (element) => (element.open = comments.length > 0) },
    h("summary", about),
    h("ul", items),
  );
}

/** @param {Desk} desk @param {PlacedComment} placed @param {import("../lib/dom.js").Child} [place] @param {string | null} [quote] */
export function commentView({ task, reading }, { comment, isOutdated }, place, quote) {
  const { number, actor, time, text, resolved, note, commit, removed } = comment;
  const resolve = () =>
    openDialog({
      title: `Resolve comment ${number}`,
      about: text,
      action: "Resolve",
      fields: () => ({ note: { label: "Answer", control: "prose", required: true } }),
      submit: ({ note }) =>
        act(task, "resolve", { number, note }, "Resolved.").then(() => reading.refresh()),
    });
  return h(
    "div.line-comment",
    { key: number },
    h(
      "div.row",
      h("strong", `#${number}`),
      place,
      h("small", actor === "agent" ? "By an agent, " : "", age(time)),
      place && removed && badge("On a removed line"),
      !commit && badge("On uncommitted work"),
      isOutdated && badge("Outdated", "gate"),
      resolved
        ? badge("Answered", "good")
        : button("Resolve", resolve, { "aria-label": `Resolve comment ${number}` }),
    ),
    quote && h("pre", quote),
    h("p", text),
    resolved && h("p.answer", note),
  );
}

/** The comments of a task that have been begun and not sent. @param {string} id @returns {Spot[]} */
export function draftSpots(id) {
  return keptNames(`comment ${id} `).map((name) => JSON.parse(name));
}

/** @param {string} id @param {Spot} spot */
export function beginComment(id, spot) {
  const name = draftName(id, spot);
  keep(name, kept(name) ?? "");
  afterDrawing(() => document.getElementById(encodeURIComponent(name))?.focus());
}

/** @param {Desk} desk @param {Spot} spot */
export function commentForm({ task, reading }, spot) {
  const name = draftName(task.id, spot);
  /** @param {Event} event */
  const send = async (event) => {
    event.preventDefault();
    if (sent.get(name) === null) return;
    sent.set(name, null);
    try {
      await act(task, "comment", { ...spot, note: kept(name) }, "Comment added.");
      await reading.refresh();
      discard();
    } catch (error) {
      sent.set(name, problemsOf(error));
    }
    redraw();
  };
  const discard = () => {
    sent.delete(name);
    keep(name, null);
  };
  const box = h("textarea", {
    id: encodeURIComponent(name),
    "aria-label": `Your comment on ${spot.path}:${spot.line}`,
    placeholder: "What should change here?",
    rows: 3,
    value: kept(name) ?? "",
    oninput: ({ target }) => keep(name, target.value),
    onkeydown(event) {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) send(event);
      if (event.key === "Escape" && !kept(name)) discard();
    },
  });
  const add = { "data-look": "primary", "aria-disabled": sent.get(name) === null };
  return h(
    "form.line-comment",
    { key: name, onsubmit: send },
    box,
    refusal(sent.get(name) ?? []),
    h("div.row", h("button", add, "Add the comment"), button("Discard", discard)),
  );
}

/** @param {string} id @param {Spot} spot */
function draftName(id, { commit, path, line }) {
  return `comment ${id} ${JSON.stringify({ commit, path, line })}`;
}
