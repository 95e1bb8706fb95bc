// A box in which to type or choose one id among many.

import { h } from "../lib/dom.js";
import { namedBy, wordsOf } from "../lib/matching.js";
import { toast } from "./toast.js";

const MAX_SUGGESTIONS = 30;

/** What stands in each box, by its label. @type {Map<string, string>} */
const typed = new Map();

/**
 * @param {string} label
 * @param {{id: string, title: string}[]} choices
 * @param {(id: string) => void} pick Gets a choice's id, or else the text as it was typed.
 * @param {{isClosed?: boolean, known?: typeof choices}} [options] A closed picker takes nothing but
 *   one of its choices. `known` are not offered, but their names stand for them too.
 */
export function picker(label, choices, pick, { isClosed = false, known = [] } = {}) {
  const value = typed.get(label) ?? "";
  const words = wordsOf(value);
  const fitting = choices.filter(({ id, title }) =>
    words.every((word) => `${id} ${title}`.toLowerCase().includes(word)),
  );
  const options = fitting
    .slice(0, MAX_SUGGESTIONS)
    .map(({ id, title }) => h("option", { key: id, value: id }, title));
  const list = `choices-${label.replace(/\W+/g, "-")}`;
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    if (!words.length) return;
    const offered = namedBy(choices, value);
    const ids = (offered.length ? offered : namedBy(known, value)).map(({ id }) => id);
    if (ids.length > 1)
      return toast(`That fits ${ids.slice(0, 5).join(", ")}. Choose one by its id.`);
    if (isClosed && !ids.length)
      return toast(`Nothing that can be added is called "${value.trim()}". Choose from the list.`);
    pick(ids[0] ?? value.trim());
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
