// All that has happened to a task, newest first.

/** @import { Task } from "../types.js" */
import { keep, kept } from "../data/kept.js";
import { canEdit } from "../data/snapshot.js";
import { h, redraw } from "../lib/dom.js";
import { age, firstOf } from "../parts/bits.js";
import { attempt } from "../parts/dialog.js";
import { act } from "./actions.js";
import { told } from "./standing.js";

let isSending = false;

/** @param {Task} task */
export function historyView(task) {
  const items = task.history.map((event, key) => ({ event, key })).reverse();
  const [shown, more] = firstOf(`history ${task.id}`, items, 50);
  const rows = shown.map(({ event, key }) =>
    h(
      "li",
      { key, "data-event": event.event },
      h("p", told(event), " ", h("small", age(event.time), event.branch && ` on ${event.branch}`)),
      event.note && h("p.remark", event.note),
    ),
  );
  return [canEdit && noteForm(task), h("ol.history", rows), more];
}

/** @param {Task} task */
function noteForm(task) {
  const name = `note ${task.id}`;
  /** @param {SubmitEvent} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    if (isSending) return;
    isSending = true;
    await attempt("The note was not added", async () => {
      await act(task, "note", { note: kept(name) }, "Note added.");
      keep(name, null);
    });
    isSending = false;
    redraw();
  };
  const input = h("input", {
    required: true,
    value: kept(name) ?? "",
    oninput: ({ target }) => keep(name, target.value || null),
  });
  return h(
    "form.picker",
    { onsubmit },
    h("label", h("span", "A note for whoever works on it"), input),
    h("button", "Add the note"),
  );
}
