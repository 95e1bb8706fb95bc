// A box in which to type or choose one id among many.

import { h } from "../lib/dom.js";
import { bare } from "../lib/format.js";

const MAX_SUGGESTIONS = 30;

/** What stands in each box, by its label. @type {Map<string, string>} */
const typed = new Map();

/**
 * @param {string} label
 * @param {{id: string, title: string}[]} choices
 * @param {(id: string) => void} pick Gets a choice's id, or else the text as it was typed.
 */
export function picker(label, choices, pick) {
  const value = typed.get(label) ?? "";
  const sought = value.trim().toLowerCase();
  const fitting = choices.filter(({ id, title }) =>
    `${id} ${title}`.toLowerCase().includes(sought),
  );
  const options = fitting
    .slice(0, MAX_SUGGESTIONS)
    .map(({ id, title }) => h("option", { key: id, value: id }, title));
  const list = `choices-${label.replace(/\W+/g, "-")}`;
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const chosen =
      fitting.find(({ id }) => id === sought) ?? fitting.find(({ id }) => bare(id) === sought);
    if (sought) pick(chosen?.id ?? value.trim());
    typed.delete(label);
  };
  const input = h("input", {
    value,
    list,
    autocomplete: "off",
    oninput: ({ target }) => typed.set(label, target.value),
  });
  return h(
    "form.picker",
    { onsubmit },
    h("label", h("span", label), input),
    h("datalist", { id: list }, options),
    h("button", { "aria-label": `${label}: add` }, "Add"),
  );
}
