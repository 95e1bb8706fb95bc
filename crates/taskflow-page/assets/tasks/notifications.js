// Desktop notifications about tasks that have begun to wait.

import { keep, kept } from "../data/kept.js";
import { isLive } from "../data/snapshot.js";
import { definitions } from "../data/store.js";
import { go, href } from "../lib/router.js";
import { button } from "../parts/bits.js";
import { toast } from "../parts/toast.js";
import { lastMove, waitingTasks } from "./standing.js";

/** A pull may bring many tasks at once. */
const MOST_AT_ONCE = 3;

/** @type {import("../types.js").Task[] | null} */
let known = null;

const isOn = () => kept("notify") === true && Notification.permission === "granted";

export function notifyButton() {
  if (!isLive || !("Notification" in window)) return null;
  const toggle = async () => {
    const isWanted = !isOn();
    const isAllowed = isWanted && (await Notification.requestPermission()) === "granted";
    keep("notify", isAllowed || null);
    if (!isWanted) toast("Notifications are off.");
    else if (isAllowed) toast("You will be notified when a task waits for you.");
    else toast("The browser blocks notifications. Allow them in its settings for this address.");
  };
  return button("Notify me", toggle, { "aria-pressed": isOn() ? "true" : "false" });
}

export function notifyOfNewTasks() {
  const [before, waiting] = [known, waitingTasks()];
  known = waiting;
  if (!before || before === waiting || !isOn()) return;
  const tagOf = (/** @type {import("../types.js").Task} */ task) =>
    `${task.id} ${task.status} ${lastMove(task)?.time}`;
  const old = new Set(before.map(tagOf));
  for (const task of waiting.filter((one) => !old.has(tagOf(one))).slice(0, MOST_AT_ONCE)) {
    // The tag makes one notification of those of several tabs.
    const notice = new Notification(`Waiting for you in ${definitions().project}`, {
      body: task.title,
      tag: tagOf(task),
    });
    notice.onclick = () => {
      focus();
      go(href("tasks", task.id));
    };
  }
}
