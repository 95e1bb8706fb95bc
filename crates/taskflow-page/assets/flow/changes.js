// The changes that the editor makes to a flow's draft. Each keeps the keys that refer to each other in step.

/** @import { Edge, Flow, Point, Status } from "../types.js" */
/** @import { DefinitionEditor } from "../editor/definition.js" */
import { allDefinitions } from "../data/store.js";
import { setDefinition } from "../editor/definition.js";
import { starter } from "../editor/kinds.js";
import { capitalised, customId, slug } from "../lib/format.js";
import { withValue } from "../lib/values.js";
import { toast } from "../parts/toast.js";

/**
 * `statuses` are the flow's own, or else those that it borrows from the default flow.
 * @typedef {DefinitionEditor & {flow: Flow, statuses: Status[], scene: import("./scene.js").Scene}} FlowEditor
 */

/** @param {FlowEditor} editor @param {string} name An agent's id, or the name of one to create. */
export function addAgent({ session, flow }, name) {
  const id = allDefinitions().has(`agent:${name}`) ? name : customId(name);
  if (id === "custom:") return toast("Use some Latin letters or digits in the agent's name.");
  if (flow.agents.includes(id)) return toast(`The flow has ${id} already.`);
  const draft = { ...session.draft, definition: { ...flow, agents: [...flow.agents, id] } };
  const agent = {
    id,
    title: capitalised(name.replace("custom:", "")),
    ...starter("agent", "", id),
  };
  session.change(
    allDefinitions().has(`agent:${id}`)
      ? draft
      : { ...draft, newAgents: [...(draft.newAgents ?? []), agent] },
  );
}

/** @param {FlowEditor} editor @param {string} id */
export function removeAgent({ session, flow }, id) {
  const definition = withLists(without(flow, id), {
    entryAgents: flow.entryAgents?.filter((other) => other !== id),
  });
  const newAgents = session.draft.newAgents?.filter((agent) => agent.id !== id);
  session.change(
    withLists(
      { definition: { ...definition, agents: flow.agents.filter((other) => other !== id) } },
      { newAgents },
    ),
  );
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
  setDefinition(
    editor,
    { ...editor.flow, layout: { ...layout, ...standing, ...layout, [id]: place } },
    step,
  );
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

/** @param {FlowEditor} editor @param {number} index */
export function removeEdge(editor, index) {
  setDefinition(editor, { ...editor.flow, flow: editor.flow.flow.toSpliced(index, 1) });
}

/** Adds it before the terminal ones, unless it is there. @param {FlowEditor} editor @param {string} name @param {number} [edge] An edge to put on it. */
export function addStatus(editor, name, edge) {
  const { flow, statuses } = editor;
  const id = slug(name);
  if (!id) return toast("Use some Latin letters or digits in the status's name.");
  const end = statuses.findIndex((status) => status.terminal);
  const added = statuses.some((status) => status.id === id)
    ? flow
    : {
        ...flow,
        statuses: statuses.toSpliced(end > 0 ? end : statuses.length, 0, {
          id,
          title: capitalised(name),
        }),
      };
  setDefinition(
    editor,
    edge === undefined
      ? added
      : { ...added, flow: flow.flow.with(edge, { ...flow.flow[edge], on: id }) },
  );
}

/** @param {FlowEditor} editor @param {Status[]} statuses @param {string} [field] */
export function setStatuses(editor, statuses, field) {
  setDefinition(editor, { ...editor.flow, statuses }, field);
}

/** @param {FlowEditor} editor @param {string} old @param {string} name */
export function renameStatus(editor, old, name) {
  const { flow, statuses } = editor;
  const id = slug(name);
  if (!id || statuses.some((status) => status.id === id))
    return id === old || toast("Choose an id that no other status has.");
  const renamed = (/** @type {string} */ text) => (text === old ? id : text);
  const edges = flow.flow.map((edge) =>
    withValue({ ...edge, to: renamed(edge.to) }, "on", edge.on && renamed(edge.on)),
  );
  const layout =
    flow.layout &&
    Object.fromEntries(Object.entries(flow.layout).map(([box, place]) => [renamed(box), place]));
  const states = flow.states?.map((state) => ({ ...state, mapsTo: renamed(state.mapsTo) }));
  const all = statuses.map((status) => ({ ...status, id: renamed(status.id) }));
  setDefinition(
    editor,
    withLists(withValue({ ...flow, flow: edges, statuses: all }, "layout", layout), { states }),
  );
}

/** @param {FlowEditor} editor @param {string} id */
export function removeStatus(editor, id) {
  const rest = without(editor.flow, id);
  const edges = rest.flow.map((edge) => (edge.on === id ? withValue(edge, "on", undefined) : edge));
  const statuses = editor.statuses.filter((status) => status.id !== id);
  setDefinition(
    editor,
    withLists(
      { ...rest, flow: edges },
      { statuses, states: rest.states?.filter(({ mapsTo }) => mapsTo !== id) },
    ),
  );
}

/** `flow` without the edges and the place of one box. @param {Flow} flow @param {string} id */
function without(flow, id) {
  return withValue(
    { ...flow, flow: flow.flow.filter(({ from, to }) => from !== id && to !== id) },
    `layout.${id}`,
    undefined,
  );
}

/** `object` with these lists, of which an empty one is left out. @template {object} T @param {T} object @param {Record<string, unknown[] | undefined>} lists */
function withLists(object, lists) {
  return Object.entries(lists).reduce(
    (all, [key, list]) => withValue(all, key, list?.length ? list : undefined),
    object,
  );
}
