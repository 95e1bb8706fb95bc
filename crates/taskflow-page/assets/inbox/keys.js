// Deciding by keyboard. Every key but J acts on the card that has the focus.

import { h } from "../lib/dom.js";

const LEGEND = [
  ["J K", "next, previous"],
  ["A", "approve"],
  ["R", "reject or reply, then Enter"],
  ["1–9", "choose"],
  ["O", "open"],
];

export function legend() {
  return h(
    "p.keys",
    LEGEND.map(([keys, what]) => h("span", h("kbd", keys), ` ${what}`)),
  );
}

/** @param {KeyboardEvent} event */
export function inboxKey(event) {
  const { target, ctrlKey, metaKey, altKey, repeat } = event;
  if (!(target instanceof Element) || ctrlKey || metaKey || altKey) return;
  /** @type {HTMLElement | null} */
  const card = target.closest(".inbox > li");
  const key = event.key.toLowerCase();
  if (key === "escape") card?.focus();
  if (target.closest("input, textarea, select, dialog")) return;
  if (key === "j" || key === "k") return focusBeside(card, key === "j" ? 1 : -1);
  /** @type {HTMLElement | null | undefined} */
  const control = card?.querySelector(`[data-key="${CSS.escape(key)}"]`);
  // A key that is held down would decide one card after another.
  if (!control || repeat) return;
  event.preventDefault();
  if (!(control instanceof HTMLInputElement)) return control.click();
  control.focus();
  control.toggleAttribute("data-by-key", true);
}

/** Goes to the next card that still waits, or to the one before. @param {Element | null} card @param {1 | -1} step */
export function focusBeside(card, step, preventScroll = false) {
  const all = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".inbox > li")]);
  if (step < 0) all.reverse();
  const later = all.slice(all.indexOf(/** @type {HTMLElement} */ (card)) + 1);
  later.find((one) => !one.hasAttribute("data-gone"))?.focus({ preventScroll });
}
