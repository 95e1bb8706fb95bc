// The changes that the editor makes to a flow's draft.

/** @import { Edge, Flow, FlowChange, FlowPicture, Point, Status } from "../types.js" */
/** @import { DefinitionEditor } from "../editor/definition.js" */
import { post, problemsOf } from "../data/server.js";
import { setDefinition } from "../editor/definition.js";
import { capitalised } from "../lib/format.js";
import { withValue } from "../lib/values.js";
import { toast } from "../parts/toast.js";

/**
 * `statuses` are the flow's own, or else those that it borrows from the default flow.
 * @typedef {DefinitionEditor & {flow: Flow, statuses: Status[], scene: import("./scene.js").Scene, picture: FlowPicture | undefined, copy: () => void}} FlowEditor
 */

/** A change that needs a rule, and so is made by the server. @param {FlowEditor} editor @param {FlowChange} change */
export async function changeFlow({ session }, change) {
  const ask = () => post("change-flow", { draft: session.draft, change });
  await session
    .revise(ask, (draft) => session.change(draft))
    .catch((error) => {
      const [{ message, help }] = problemsOf(error);
      toast(help ?? `${capitalised(message)}.`);
    });
}

/** @param {FlowEditor} editor @param {string} id @param {boolean} isEntry */
export function setEntry(editor, id, isEntry) {
  const { flow } = editor;
  const others = (flow.entryAgents ?? flow.agents.slice(0, 1)).filter((other) => other !== id);
  if (!isEntry && !others.length)
    return toast("A flow needs one entry agent. Make another agent one first.");
  setDefinition(editor, { ...flow, entryAgents: isEntry ? [...others, id] : others });
}

/**
 * Every other box is pinned where it stands, or it would jump to make room.
 * @param {FlowEditor} editor @param {string} id @param {Point} place @param {string} [step] Makes one step of a run of moves.
 */
export function moveBox(editor, id, place, step) {
  const own = editor.scene.boxes.filter(({ kind }) => kind !== "outside");
  const standing = Object.fromEntries(
    own.map(({ id: other, frame: { x, y } }) => [other, { x, y }]),
  );
  const { layout } = editor.flow;
  const places = { ...layout, ...standing, ...layout, [id]: place };
  setDefinition(editor, { ...editor.flow, layout: places }, step);
}

/** @param {FlowEditor} editor */
export function arrange(editor) {
  setDefinition(editor, withValue(editor.flow, "layout", undefined));
}

/** Gives the new edge's place. @param {FlowEditor} editor @param {string} from @param {string} to */
export function addEdge(editor, from, to) {
  const { flow } = editor;
  const edge = flow.agents.includes(to) ? { from, to, handover: { mode: "gated" } } : { from, to };
  setDefinition(editor, { ...flow, flow: [...flow.flow, edge] });
  return flow.flow.length;
}

/** @param {FlowEditor} editor @param {number} index @param {Edge} edge @param {string} [field] */
export function setEdge(editor, index, edge, field) {
  setDefinition(editor, { ...editor.flow, flow: editor.flow.flow.with(index, edge) }, field);
}

/** @param {FlowEditor} editor @param {(edge: Edge, index: number) => Edge} change */
export function setEdges(editor, change) {
  setDefinition(editor, { ...editor.flow, flow: editor.flow.flow.map(change) });
}

/** @param {FlowEditor} editor @param {number} index */
export function removeEdge(editor, index) {
  setDefinition(editor, { ...editor.flow, flow: editor.flow.flow.toSpliced(index, 1) });
}

/** @param {FlowEditor} editor @param {Status[]} statuses @param {string} [field] */
export function setStatuses(editor, statuses, field) {
  setDefinition(editor, { ...editor.flow, statuses }, field);
}
