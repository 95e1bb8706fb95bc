// The form of an edge, and what is shown in its place where an agent brings the routing itself.

/** @import { Field } from "../parts/fields.js" */
/** @import { Edge } from "../types.js" */
/** @import { FlowEditor } from "./changes.js" */
/** @import { Arrow } from "./scene.js" */
import { definitions } from "../data/store.js";
import { LIMIT, MODES, WHEN } from "../editor/kinds.js";
import { h } from "../lib/dom.js";
import { bare } from "../lib/format.js";
import { valueAt, withValue } from "../lib/values.js";
import { button, definitionLink, facts } from "../parts/bits.js";
import { checkbox, field } from "../parts/fields.js";
import { picker } from "../parts/picker.js";
import { changeFlow, removeEdge, setEdge, setEdges } from "./changes.js";
import { choose } from "./gestures.js";
import { close, panel } from "./panel.js";

/** @type {Field} */
const HANDOVER = {
  label: "Handover",
  control: "select",
  options: [...MODES, ["", "None: hands nothing over"]],
};

const titleOf = (/** @type {{from: string, to: string}} */ { from, to }) =>
  `${bare(from)} → ${bare(to)}`;

/** The move of `agent` to the status `to`, as it is in force. @param {FlowEditor} editor @param {string} agent @param {string | null | undefined} to */
const moveOf = ({ picture }, agent, to) =>
  picture?.moves.find((move) => move.agent === agent && move.to === to);

/** @param {FlowEditor} editor @param {number} index */
export function edgeForm(editor, index) {
  const { flow, statuses, scene, picture } = editor;
  const edge = flow.flow[index];
  const arrow = scene.arrows.find((one) => one.edge === index);
  const remove = () => {
    removeEdge(editor, index);
    close();
  };
  if (arrow?.module && !editor.id.startsWith("custom:")) return broughtArrow(editor, arrow);
  if (arrow?.module) {
    const stays = h("p.note", "The arrow stays even without the flow's own edge.");
    return broughtArrow(editor, arrow, stays, h("div.row", button("Delete the edge", remove)));
  }
  /** @param {string} path @param {Field} spec */
  const control = (path, spec) =>
    field(spec, valueAt(edge, path), (value) => {
      const step = spec.control === "select" ? "" : `${index} ${path}`;
      const changed = withValue(edge, path, value);
      setEdge(editor, index, changed.on ? changed : withValue(changed, "at", undefined), step);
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
    picture?.selfRouting.length ? ownAgentsOffer(editor) : stepPicker(editor, index),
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
  return panel(
    titleOf(edge),
    toAgent || h("p", `${bare(edge.from)} may end a task at ${edge.to}.`),
    startsView(editor, edge, moveOf(editor, edge.from, arrow?.on)),
    h("div.row", button("Delete the edge", remove)),
  );
}

/** An arrow that a module gives, as it is in force. @param {FlowEditor} editor @param {Arrow} arrow @param {import("../lib/dom.js").Child[]} more */
export function broughtArrow(editor, arrow, ...more) {
  const remarks = arrow.lines.filter(({ style }) => style === "remark").map(({ text }) => text);
  return panel(
    titleOf(arrow),
    facts([
      ["Handover", HANDOVER.options?.find(([mode]) => mode === arrow.kind)?.[1]],
      ["On the status", arrow.on],
      ["Moves from", moveOf(editor, arrow.from, arrow.on)?.at.join(", ")],
      ["Remarks", remarks.join(" ") || null],
      ["Comes from", definitionLink(`module:${arrow.module}`)],
    ]),
    ownAgentsOffer(editor),
    more,
  );
}

/** @param {FlowEditor} editor */
function ownAgentsOffer(editor) {
  const { id, copy } = editor;
  const own = () => changeFlow(editor, { action: "own-agents" }).then(() => choose({}));
  const about =
    "Agents of this flow bring moves and handovers that no edge changes. Copies of them have the same text, and follow the edges alone.";
  const action = id.startsWith("custom:")
    ? button("Give the flow its own agents", own)
    : button("Copy the flow to change it", copy);
  return [h("p.note", about), h("div.row", action)];
}

/** @param {FlowEditor} editor @param {number} edge */
function stepPicker(editor, edge) {
  const others = definitions().agents.filter(({ id }) => !editor.flow.agents.includes(id));
  const insert = async (/** @type {string} */ name) => {
    await changeFlow(editor, { action: "insert-step", name, edge });
    const { agents } = editor.session.draft.definition;
    if (agents.length > editor.flow.agents.length) choose({ box: agents.at(-1) });
  };
  const hint = "An agent, or a name for a new one. Other edges to the same work go through it too.";
  return h("div.field", picker("Put a step in between", others, insert), h("small", hint));
}

/** The statuses at which an edge's move can be made. @param {FlowEditor} editor @param {Edge} edge @param {ReturnType<typeof moveOf>} move */
function startsView(editor, edge, move) {
  const starts = edge.at ?? move?.at;
  if (!starts) return null;
  const summary = `Moves from ${starts.join(", ") || "no status"}`;
  if (move?.module)
    return h("p.note", `${summary}, by `, definitionLink(`module:${move.module}`), ".");
  const sharing = editor.scene.arrows.filter(
    ({ from, on }) => from === edge.from && on === move?.to,
  );
  const set = (/** @type {string[] | undefined} */ at) =>
    setEdges(editor, (other, index) =>
      other === edge || sharing.some((arrow) => arrow.edge === index)
        ? withValue(other, "at", at)
        : other,
    );
  const boxes = editor.statuses.map(({ id }) =>
    checkbox(id, starts.includes(id), (isOn) =>
      set(isOn ? [...starts, id] : starts.filter((other) => other !== id)),
    ),
  );
  const reset = edge.at && button("Follow the edges that arrive", () => set(undefined));
  return h("details.further", h("summary", summary), h("div.stack.tight", boxes, reset));
}
