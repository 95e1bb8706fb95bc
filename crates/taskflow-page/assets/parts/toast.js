// One line that says what has just happened.

import { h, redraw } from "../lib/dom.js";

const SHOWN_MS = 5000;

let message = "";
let timer = 0;

/** @param {string} text */
export function toast(text) {
  message = text;
  clearTimeout(timer);
  if (text) timer = setTimeout(() => toast(""), SHOWN_MS);
  redraw();
}

export function toastView() {
  return h("div.toast", { role: "status" }, message && h("p", message));
}
