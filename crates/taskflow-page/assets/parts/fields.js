// Form controls for JSON values. An empty control stands for a key that is left out.

/** @import { Child, Props } from "../lib/dom.js" */
import { h } from "../lib/dom.js";
import { same } from "../lib/values.js";
import { withCode } from "./bits.js";

/**
 * @typedef {object} Field
 * @property {string} label
 * @property {keyof typeof CODECS | "check" | "select"} [control] By default one line of text.
 * @property {string} [hint]
 * @property {[string, string][]} [options] For a select: each value and its name.
 * @property {boolean} [isOnByDefault] For a check.
 * @property {boolean} [required]
 */

/** @typedef {{show: (value: any) => string, read: (text: string) => unknown, rows?: number}} Codec */

const asTyped = { show: String, read: (/** @type {string} */ text) => text };

/** @param {string} separator @param {string} joint @returns {Codec} */
const listBy = (separator, joint) => ({
  show: (list) => [list].flat().join(joint),
  read: (text) =>
    text
      .split(separator)
      .map((item) => item.trim())
      .filter(Boolean),
});

/** @satisfies {Record<string, Codec>} */
const CODECS = {
  text: asTyped,
  prose: { ...asTyped, rows: 6 },
  number: { show: String, read: (text) => (Number.isFinite(+text) ? +text : text) },
  list: listBy(",", ", "),
  lines: { ...listBy("\n", "\n"), rows: 3 },
  // What does not parse stays in the draft as text, so that it is not lost.
  json: {
    show: (value) => (typeof value === "string" ? value : JSON.stringify(value, null, 2)),
    read(text) {
      try {
        return JSON.parse(text);
      } catch {
        return text;
      }
    },
    rows: 3,
  },
};

/** @param {Field} spec @param {any} value @param {(value: any) => void} set */
export function field(spec, value, set) {
  const { label, control = "text", required, isOnByDefault = false } = spec;
  const isBroken = control === "json" && typeof value === "string";
  const hint = isBroken ? "This is not yet a JSON object." : spec.hint;
  const below = hint && h("small", { "data-bad": isBroken }, withCode(hint));
  if (control === "check") {
    const box = checkbox(label, value ?? isOnByDefault, (isOn) =>
      set(isOn === isOnByDefault ? undefined : isOn),
    );
    return h("div.field", { key: label }, box, below);
  }
  const input =
    control === "select"
      ? select(spec.options ?? [], value ?? "", (chosen) => set(chosen || undefined))
      : textControl(CODECS[control], value, set, required);
  return h("div.field", { key: label }, h("label", h("span", label), input), below);
}

/** A value as text, for a screen on which nothing can be changed. @param {Field} spec @param {any} value @returns {Child} */
export function readOnly({ control = "text", options }, value) {
  if (value === undefined) return null;
  if (control === "check") return value ? "Yes" : "No";
  if (control === "select") return options?.find(([id]) => id === value)?.[1] ?? value;
  /** @type {Codec} */
  const codec = CODECS[control];
  return codec.rows ? h("pre.text", codec.show(value)) : codec.show(value);
}

/** @param {Child} label @param {boolean} checked @param {(checked: boolean) => void} set */
export function checkbox(label, checked, set) {
  const box = h("input", {
    type: "checkbox",
    checked,
    onchange: ({ target }) => set(target.checked),
  });
  return h("label.check", box, h("span", label));
}

/** @param {[string, string][]} options @param {string} value @param {(value: string) => void} set @param {string} [label] */
export function select(options, value, set, label) {
  const all = options.some(([id]) => id === value) ? options : [[value, value], ...options];
  const items = all.map(([id, name]) => h("option", { key: id, value: id }, name));
  /** @type {Props} */
  const props = { value, "aria-label": label, onchange: ({ target }) => set(target.value) };
  return h("select", props, items);
}

/** @param {Codec} codec @param {any} value @param {(value: any) => void} set @param {boolean} [required] */
function textControl(codec, value, set, required) {
  const read = (/** @type {string} */ text) => {
    const meant = text === "" ? undefined : codec.read(text);
    return same(meant, []) ? undefined : meant;
  };
  const text = value === undefined || value === null ? "" : codec.show(value);
  return h(codec.rows ? "textarea" : "input", {
    value: text,
    required,
    spellcheck: "false",
    rows: codec.rows && Math.min(Math.max(text.split("\n").length + 1, codec.rows), 30),
    // Text that already means the value stays as it was typed, and so does the caret.
    means: (typed) => same(read(typed), value ?? undefined),
    oninput: ({ target }) => set(read(target.value)),
  });
}
