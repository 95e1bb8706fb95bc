// The form of the box or edge that is chosen on the canvas.

/** @import { Child } from "../lib/dom.js" */
/** @import { Field } from "../parts/fields.js" */
/** @import { FlowEditor } from "./changes.js" */
import { LIMIT, MODES, WHEN } from "../editor/kinds.js";
import { afterDrawing, h } from "../lib/dom.js";
import { bare } from "../lib/format.js";
import { valueAt, withValue } from "../lib/values.js";
import { button, definitionLink, signButton } from "../parts/bits.js";
import { checkbox, field } from "../parts/fields.js";
import { picker } from "../parts/picker.js";
import { changeFlow, removeEdge, setEdge, setEntry } from "./changes.js";
import { choose, chosen, connect } from "./gestures.js";

/** @type {Field} */
const HANDOVER = {
  label: "Handover",
  control: "select",
  options: [...MODES, ["", "None: only a line in the diagram"]],
};

/** @param {FlowEditor} editor */
export function inspector(editor) {
  const { box, arrow } = chosen;
  if (typeof arrow === "number") return arrow < editor.flow.flow.length && edgeForm(editor, arrow);
  if (arrow) {
    const link = definitionLink(`module:${arrow}`);
    const text = h("p", "The agent brings it into every flow, through ", link, ".");
    return panel("An agent's own step", text);
  }
  if (box && editor.flow.agents.includes(box)) return agentForm(editor, box);
  const kind = editor.scene.boxes.find(({ id }) => id === box)?.kind;
  if (kind === "outside") {
    const link = definitionLink(`agent:${box}`);
    const text = h("p", "An agent of the flow hands over to ", link, ", which is not in it.");
    return panel(bare(box ?? ""), text);
  }
  return (
    kind && panel(box ?? "", h("p", "A status at which a task ends. It is edited under Statuses."))
  );
}

/** @param {string} title @param {Child[]} children */
function panel(title, ...children) {
  const onkeydown = (/** @type {KeyboardEvent} */ { key }) => key === "Escape" && close();
  const top = h("div.row.top", h("h2.grow", title), signButton("×", "Close the form", close));
  const key = `${chosen.box} ${chosen.arrow}`;
  return h("section.inspector.panel", { key, onkeydown }, top, children);
}

/** Gives the focus back to the canvas. */
function close() {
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

/** @param {FlowEditor} editor @param {string} id */
function agentForm(editor, id) {
  const { session, scene } = editor;
  const newAgents = session.draft.newAgents ?? [];
  const index = newAgents.findIndex((agent) => agent.id === id);
  const write = (/** @type {string} */ body) => {
    const written = newAgents.with(index, withValue(newAgents[index], "body", body));
    session.change({ ...session.draft, newAgents: written }, `body ${id}`);
  };
  const hint = "A new agent, which is saved with the flow.";
  const text =
    index < 0
      ? h("p", "Its prompt: ", definitionLink(`agent:${id}`))
      : field({ label: "What it does", control: "prose", hint }, newAgents[index].body, write);
  const isEntry = scene.boxes.some((box) => box.id === id && box.kind === "entry");
  const ends = scene.boxes
    .filter(({ kind }) => kind !== "outside")
    .map((box) => ({ id: box.id, title: box.kind }));
  const remove = () => changeFlow(editor, { action: "remove-agent", id }).then(close);
  return panel(
    bare(id),
    text,
    checkbox("Entry agent: may take a task at any time", isEntry, (isOn) =>
      setEntry(editor, id, isOn),
    ),
    picker(
      "Draw an edge to",
      ends,
      (to) => ends.some((end) => end.id === to) && connect(editor, id, to),
    ),
    h("div.row", button("Remove from the flow", remove)),
  );
}

/** @param {FlowEditor} editor @param {number} index */
function edgeForm(editor, index) {
  const { flow, statuses } = editor;
  const edge = flow.flow[index];
  /** @param {string} path @param {Field} spec */
  const control = (path, spec) =>
    field(spec, valueAt(edge, path), (value) => {
      const step = spec.control === "select" ? "" : `${index} ${path}`;
      setEdge(editor, index, withValue(edge, path, value), step);
    });
  const mode = edge.handover && (edge.handover.mode ?? "gated");
  const setMode = (/** @type {string | undefined} */ wanted) => {
    const limit = wanted === "auto" ? edge.handover?.limit : undefined;
    const handover = wanted && withValue({ ...edge.handover, mode: wanted }, "limit", limit);
    setEdge(editor, index, withValue(edge, "handover", handover));
  };
  /** @type {[string, string][]} */
  const options = statuses.map(({ id }) => [id, id]);
  const toAgent = flow.agents.includes(edge.to) && [
    control("on", {
      label: "On the status",
      control: "select",
      options: [["", "None"], ...options],
      hint: `The status that ${bare(edge.from)} sets when its work is done.`,
    }),
    picker("Or on a new status", [], (name) =>
      changeFlow(editor, { action: "add-status", name, edge: index }),
    ),
    field(HANDOVER, mode, setMode),
    mode && control("handover.when", WHEN),
    mode === "auto" && control("handover.limit", LIMIT),
  ];
  const remove = () => {
    removeEdge(editor, index);
    close();
  };
  return panel(
    `${bare(edge.from)} → ${bare(edge.to)}`,
    toAgent || h("p", `${bare(edge.from)} may end a task at ${edge.to}.`),
    h("div.row", button("Delete the edge", remove)),
  );
}
