// The answers of a page that is one file, and has no server.

/** @import { Task } from "../types.js" */
/** @import { Known } from "./summaries.js" */

const text = document.getElementById("model")?.textContent;
const model = text ? JSON.parse(text) : null;

/** Whether there is a server, through which things can be changed. */
export const isLive = !model;

/** Through a proxy, which alone has `https`, the server takes only answers and decisions. */
export const canEdit = isLive && location.protocol !== "https:";

/** When the file was made, if it says. @type {string | null} */
export const madeAt = model?.madeAt ?? null;

/** @type {{[Name in keyof Known]?: (of: string) => Known[Name]}} */
export const SNAPSHOT = {
  definitions: () => model,
  tasks: () => model,
  "whole-task": (id) => model.tasks.find((/** @type {Task} */ task) => task.id === id),
  inbox: () => model.inbox,
  health: () => model,
  stats: () => model.stats,
  documents: (id) => own(model.documents, id),
  "supporting-files": (id) => own(model.supportingFiles, id),
  mentions(sought) {
    /** @type {Task[]} */
    const tasks = model.tasks;
    const has = (/** @type {Task} */ { id, title, history }) => {
      const notes = history.map(({ note = "" }) => note);
      const text = [id, title, ...notes, ...own(model.documents, id).map((it) => it.text)]
        .join("\n")
        .toLowerCase();
      return sought.split(/\s+/).every((word) => text.includes(word));
    };
    return tasks.filter(has).map(({ id }) => id);
  },
};

/** @param {Record<string, any[]>} lists @param {string} id */
function own(lists, id) {
  return Object.hasOwn(lists, id) ? lists[id] : [];
}
