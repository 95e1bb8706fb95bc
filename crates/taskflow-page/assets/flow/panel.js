// What stands around the form of a box or an edge. On a small screen it rises from the bottom.

/** @import { Child } from "../lib/dom.js" */
import { afterDrawing, h } from "../lib/dom.js";
import { signButton } from "../parts/bits.js";
import { choose, chosen } from "./gestures.js";

const CLEARANCE = 24;

/** @param {string} title @param {Child[]} children */
export function panel(title, ...children) {
  const onkeydown = (/** @type {KeyboardEvent} */ { key }) => key === "Escape" && close();
  const top = h("div.row.top", h("h2.grow", title), signButton("×", "Close the form", close));
  const key = `${chosen.box} ${chosen.arrow}`;
  return h("section.inspector.panel", { key, onkeydown, mount: uncover }, top, children);
}

/** Gives the focus back to the canvas. */
export function close() {
  /** @type {SVGElement | null} */
  const pressed = document.querySelector('.canvas [aria-pressed="true"]');
  choose({});
  afterDrawing(() =>
    (pressed?.isConnected
      ? pressed
      : /** @type {SVGElement | null} */ (document.querySelector(".canvas .box"))
    )?.focus(),
  );
}

/** Scrolls what is chosen out from under its form. @param {HTMLElement} form */
function uncover(form) {
  const pressed = document.querySelector('.canvas [aria-pressed="true"]');
  if (!pressed || getComputedStyle(form).position !== "fixed") return;
  const covered = pressed.getBoundingClientRect().bottom - form.getBoundingClientRect().top;
  if (covered > -CLEARANCE) scrollBy(0, covered + CLEARANCE);
}
