// The one dialog that may be open: a form, with the answer to it.

/** @import { Child } from "../lib/dom.js" */
/** @import { Problem } from "../data/server.js" */
/** @import { Field } from "./fields.js" */
import { keep, kept } from "../data/kept.js";
import { problemsOf } from "../data/server.js";
import { h, redraw } from "../lib/dom.js";
import { button, withCode } from "./bits.js";
import { field } from "./fields.js";
import { refusal } from "./problems.js";

/**
 * @typedef {Record<string, any>} Values
 * @typedef {object} Dialog
 * @property {string} title
 * @property {string} action The label of its main button.
 * @property {(values: Values) => unknown} submit A `Failure` that it throws keeps the dialog open.
 * @property {string} [about]
 * @property {Values} [values] What the fields start with.
 * @property {(values: Values) => Record<string, Field>} [fields]
 * @property {(values: Values) => {body: Child, isReady: boolean}} [below] Makes it a wide one.
 * @property {string} [keptAs] The name under which typed text outlasts the dialog.
 * @property {boolean} [isDangerous]
 */

/** @type {(Dialog & {values: Values, problems: Problem[], isBusy: boolean, key: number}) | null} */
let open = null;

/** @param {Dialog} dialog */
export function openDialog(dialog) {
  const values = { ...dialog.values, ...(dialog.keptAs && kept(dialog.keptAs)) };
  open = { ...dialog, values, problems: [], isBusy: false, key: Math.random() };
  redraw();
}

export function closeDialog() {
  // The browser then gives the focus back to where it was.
  document.querySelector("dialog")?.close();
  open = null;
  redraw();
}

export function dialogView() {
  const dialog = open;
  if (!dialog) return null;
  const { values, keptAs } = dialog;
  const controls = Object.entries(dialog.fields?.(values) ?? {}).map(([name, spec]) =>
    field(spec, values[name], (value) => {
      values[name] = value;
      if (keptAs) keep(keptAs, values);
    }),
  );
  const below = dialog.below?.(values);
  const isDisabled = dialog.isBusy || below?.isReady === false;
  /** @param {SubmitEvent} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    if (isDisabled) return;
    dialog.isBusy = true;
    try {
      await dialog.submit(values);
      if (keptAs) keep(keptAs, null);
      if (open === dialog) closeDialog();
    } catch (error) {
      dialog.problems = problemsOf(error);
    }
    dialog.isBusy = false;
    redraw();
  };
  const props = {
    key: dialog.key,
    "aria-labelledby": "dialog-title",
    "data-wide": Boolean(below),
    mount(/** @type {HTMLDialogElement} */ element) {
      element.showModal();
      // The browser would choose the content itself, if that scrolls.
      /** @type {HTMLElement | null} */ (
        element.querySelector(".content :is(input, textarea, select)")
      )?.focus();
    },
    oncancel: closeDialog,
  };
  const look = dialog.isDangerous ? "danger" : "primary";
  const submit = h("button", { "data-look": look, "aria-disabled": isDisabled }, dialog.action);
  const content = [dialog.about && h("p", withCode(dialog.about)), controls, below?.body];
  const form = [
    h("h2", { id: "dialog-title" }, dialog.title),
    h("div.content", { tabindex: controls.length ? null : 0 }, content),
    refusal(dialog.problems),
    h("div.row.end", button("Cancel", closeDialog), submit),
  ];
  return h("dialog", props, h("form", { onsubmit }, form));
}

/** Runs what a button asks for, and shows a refusal in a dialog. @param {string} title @param {() => Promise<unknown>} action */
export async function attempt(title, action) {
  try {
    await action();
  } catch (error) {
    const body = refusal(problemsOf(error));
    openDialog({ title, action: "OK", submit() {}, below: () => ({ body, isReady: true }) });
  }
}
