// What a screen shows in the place of a task that has not come.

import { isLive } from "../data/snapshot.js";
import { ask } from "../data/store.js";
import { href } from "../lib/router.js";
import { loading, notFound } from "../parts/bits.js";

/** @param {string} id */
export function absentTask(id) {
  const isAnswered = !isLive || ask("whole-task", id).problems.length > 0;
  return isAnswered ? notFound(`task ${id}`, href("board")) : loading(id);
}
