// A flow's statuses, with the evidence that each demands.

/** @import { Status } from "../types.js" */
/** @import { Field } from "../parts/fields.js" */
/** @import { FlowEditor } from "./changes.js" */
import { definitions } from "../data/store.js";
import { h } from "../lib/dom.js";
import { moved, valueAt, withValue } from "../lib/values.js";
import { badge, section, signButton, withCode } from "../parts/bits.js";
import { field } from "../parts/fields.js";
import { picker } from "../parts/picker.js";
import { statusLabel } from "../tasks/standing.js";
import { changeFlow, setStatuses } from "./changes.js";

/** @type {Record<string, Field>} */
const TEXTS = {
  title: { label: "Title" },
  color: { label: "Colour" },
  rejectTo: { label: "A rejection leads to the status" },
  "evidence.docs": { label: "Needs the documents", control: "list" },
  "evidence.branch": {
    label: "Needs its branch to be",
    control: "select",
    options: [
      ["", "In any state"],
      ["committed", "Committed"],
      ["pushed", "Pushed"],
      ["landed", "Landed"],
    ],
  },
  "evidence.checks": { label: "Needs the checks", control: "list" },
};
/** @type {Record<string, Field>} */
const SWITCHES = {
  "evidence.allChecks": { label: "Needs every check", control: "check" },
  "evidence.approval": { label: "Needs a person's approval of the commit", control: "check" },
  terminal: { label: "A task ends here", control: "check" },
};

/** @param {FlowEditor} editor */
export function statusesView(editor) {
  const { checks } = definitions().settings;
  const defined = checks.length
    ? `The config has the checks \`${checks.join("`, `")}\`.`
    : "Checks are defined under `checks` in the config.";
  const about = h(
    "p.note",
    "A task starts at the first. It reaches a status only with the evidence that this needs. ",
    withCode(defined),
  );
  if (!editor.isEditable)
    return section("Statuses", about, h("ol.list", editor.statuses.map(summary)));
  const rows = editor.statuses.map((status, index) => row(editor, status, index));
  const add = picker("Add a status", [], (name) =>
    changeFlow(editor, { action: "add-status", name, edge: null }),
  );
  return section("Statuses", about, h("ol.list.statuses", rows), add);
}

/** @param {Status} status */
function summary(status) {
  const { checks = [], allChecks, docs = [], branch, approval } = status.evidence ?? {};
  const needs = [
    ...docs.map((name) => `document ${name}`),
    ...(allChecks ? ["every check"] : checks.map((name) => `check ${name}`)),
    ...(branch ? [`its branch ${branch}`] : []),
    ...(approval ? ["an approval"] : []),
  ];
  const name = h("span.grow", statusLabel(status), " ", h("small.id", status.id));
  const badges = needs.map((need) => badge(`needs ${need}`));
  return h("li", name, badges, status.terminal && badge("A task ends here", "accent"));
}

/** @param {FlowEditor} editor @param {Status} status @param {number} index */
function row(editor, status, index) {
  const { statuses } = editor;
  const { id } = status;
  const controls = (/** @type {Record<string, Field>} */ form) =>
    Object.entries(form).map(([path, spec]) =>
      field(spec, valueAt(status, path), (value) =>
        setStatuses(editor, statuses.with(index, withValue(status, path, value)), `${id} ${path}`),
      ),
    );
  // Edges follow a new id, so it counts only once it is typed out.
  const name = h("input", {
    value: id,
    means: (typed) =>
      document.activeElement instanceof HTMLInputElement && document.activeElement.value === typed,
    onchange: ({ target }) =>
      changeFlow(editor, { action: "rename-status", id, name: target.value }),
  });
  const shift = (/** @type {number} */ by) => setStatuses(editor, moved(statuses, index, by));
  const remove = () => statuses.length > 1 && changeFlow(editor, { action: "remove-status", id });
  const buttons = [
    signButton("↑", `Move ${id} up`, () => shift(-1), { "aria-disabled": index === 0 }),
    signButton("↓", `Move ${id} down`, () => shift(1), {
      "aria-disabled": index === statuses.length - 1,
    }),
    signButton("×", `Remove ${id}`, remove, { "aria-disabled": statuses.length === 1 }),
  ];
  const fields = [
    h("div.field", h("label", h("span", "Id"), name)),
    controls(TEXTS),
    h("div.stack.tight", controls(SWITCHES)),
    h("div.row.end", buttons),
  ];
  const group = h("div", { role: "group", "aria-label": `Status ${id}` }, fields);
  return h("li", { styles: { "--status": status.color } }, group);
}
