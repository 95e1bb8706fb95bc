// The answers of a page that is one file, and has no server.

/** @import { Answers, Task } from "../types.js" */

const text = document.getElementById("model")?.textContent;
const model = text ? JSON.parse(text) : null;

/** Whether there is a server, through which things can be changed. */
export const isLive = !model;

/** When the file was made, if it says. @type {string | null} */
export const madeAt = model?.madeAt ?? null;

/** @type {{[Name in keyof Answers]?: (of: string) => Answers[Name]}} */
export const SNAPSHOT = {
  definitions: () => model,
  tasks: () => model,
  health: () => model,
  stats: () => model.stats,
  documents: (id) => own(model.documents, id),
  "supporting-files": (id) => own(model.supportingFiles, id),
  mentions(sought) {
    const has = (/** @type {{text: string}} */ it) => it.text.toLowerCase().includes(sought);
    /** @type {Task[]} */
    const tasks = model.tasks;
    return tasks.map(({ id }) => id).filter((id) => own(model.documents, id).some(has));
  },
};

/** @param {Record<string, any[]>} lists @param {string} id */
function own(lists, id) {
  return Object.hasOwn(lists, id) ? lists[id] : [];
}
