// Desktop notifications about what has begun to wait.

import { connection, inProject } from "../data/connection.js";
import { keep, kept } from "../data/kept.js";
import { isLive } from "../data/snapshot.js";
import { ask } from "../data/store.js";
import { entriesOf } from "../inbox/slots.js";
import { href } from "../lib/router.js";
import { button } from "../parts/bits.js";
import { toast } from "../parts/toast.js";

/** A pull may bring many tasks at once. */
const MOST_AT_ONCE = 3;

/** @type {import("../types.js").Inbox | undefined} */
let known;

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

export function notifyOfNewCards() {
  const [before, inbox] = [known, ask("inbox").value];
  known = inbox;
  if (!before || !inbox || before === inbox || !isOn()) return;
  const old = new Set(entriesOf(before).map(({ key }) => key));
  const added = entriesOf(inbox).filter(({ key }) => !old.has(key));
  for (const { key, project, title, card } of added.slice(0, MOST_AT_ONCE)) {
    const name = connection.projects.find((one) => one.key === project)?.name;
    // The tag makes one notification of those of several tabs.
    const notice = new Notification(`Waiting for you in ${name}`, { body: title, tag: key });
    notice.onclick = () => {
      focus();
      location.assign(inProject(project, card ? href("tasks", card.id) : href("inbox")));
    };
  }
}
