// The places of the inbox's cards. A card keeps its place and its height until the person tidies up,
// so that nothing moves under a pointer or a finger.

/** @import { Card, Inbox, LiveAgent } from "../types.js" */
import { askingOf } from "../tasks/looked.js";

/** @typedef {{key: string, project: string, title: string, card?: Card, agent?: LiveAgent}} Entry */

/**
 * @typedef {object} Slot
 * @property {Entry} entry As it was last sent.
 * @property {boolean} isGone
 * @property {string} [outcome] What the person has done with it here.
 * @property {number} [height] In pixels, once it has changed by itself.
 */

/** @type {Map<string, Slot>} */
const slots = new Map();

/** @type {Inbox | undefined} */
let placed;

/** Sessions come first, since an agent stands still for each. @param {Inbox} inbox @returns {Entry[]} */
export function entriesOf({ agents, cards }) {
  return [
    ...agents.map(({ project, item: agent }) => {
      const title = `${agent.harness} waits for a permission`;
      return { key: `${project} ${agent.id}`, project, title, agent };
    }),
    ...cards.map(({ project, item: card }) => {
      const key = `${project} ${card.id} ${askingOf(card)} ${card.need} ${card.question?.time ?? ""}`;
      return { key, project, title: card.title, card };
    }),
  ];
}

/** Those on the screen, and then what is new in `inbox`. @param {Inbox} inbox */
export function slotsOf(inbox) {
  if (inbox === placed) return [...slots.values()];
  placed = inbox;
  const entries = new Map(entriesOf(inbox).map((entry) => [entry.key, entry]));
  for (const [key, slot] of slots) {
    const entry = entries.get(key);
    if (JSON.stringify(entry) !== JSON.stringify(slot.entry))
      slot.height ??= elementOf(slot)?.offsetHeight;
    if (entry && slot.isGone) slot.outcome = undefined;
    Object.assign(slot, { entry: entry ?? slot.entry, isGone: !entry });
  }
  for (const [key, entry] of entries) if (!slots.has(key)) slots.set(key, { entry, isGone: false });
  return [...slots.values()];
}

/** Drops what is decided, and puts the rest in order. */
export function tidyUp() {
  slots.clear();
  placed = undefined;
}

/** @param {Slot} slot @returns {HTMLElement | null} */
export function elementOf({ entry }) {
  return document.querySelector(`.inbox > [data-slot="${CSS.escape(entry.key)}"]`);
}
