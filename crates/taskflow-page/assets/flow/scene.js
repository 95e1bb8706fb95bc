// The boxes and arrows of a draft. Their places come from the server's picture wherever that still
// fits, and are plain guesses for what has changed since.

/** @import { Edge, Flow, FlowPicture, Frame, Line, PlacedArrow, PlacedBox, Point, Status } from "../types.js" */
import { bare } from "../lib/format.js";
import { same, unique } from "../lib/values.js";

/** @typedef {PlacedArrow & {edge?: number}} Arrow With its place among the flow's own edges. */
/** @typedef {{boxes: PlacedBox[], arrows: Arrow[]}} Scene */

/** In pixels, as in `picture.rs` of `taskflow-view`. */
export const FONT_SIZES = { name: 14, headline: 12, remark: 11 };
export const LINE_HEIGHT = 1.35;
const CHARACTER_WIDTH = 0.61;
const GAP = 90;
const BEND = 44;

/**
 * @param {Flow} flow @param {Status[]} statuses @param {FlowPicture | undefined} picture
 * @param {boolean} isSound Whether the picture follows the draft, so that its texts hold.
 * @param {(Point & {id: string}) | null} drag The box that is being moved.
 * @returns {Scene}
 */
export function sceneOf(flow, statuses, picture, isSound, drag) {
  const boxes = boxesOf(flow, statuses, picture?.boxes ?? [], drag);
  const frames = new Map(boxes.map(({ id, frame }) => [id, frame]));
  const pictured = new Map(picture?.boxes.map(({ id, frame }) => [id, frame]));
  const drawn = isSound ? (picture?.arrows ?? []) : [];
  const leaving = Map.groupBy(drawn, ({ from }) => from);

  /** @type {Set<Arrow | undefined>} */
  const taken = new Set();
  const own = flow.flow.map((edge, index) => {
    const on = flow.states?.find(({ id }) => id === edge.on)?.mapsTo ?? edge.on ?? null;
    const between = leaving.get(edge.from)?.filter(({ to }) => to === edge.to) ?? [];
    const fitting = between.filter((arrow) => arrow.on === on || !arrow.on || !on);
    const free = fitting.filter((arrow) => !taken.has(arrow));
    const match = free.find((arrow) => arrow.on === on) ?? free[0] ?? fitting[0];
    taken.add(match);
    return { ...(match ?? guessed(edge)), edge: index };
  });
  // What is left comes of a module, or is the move to an end that some edge is on.
  const others = drawn.flatMap((arrow) => {
    if (taken.has(arrow)) return [];
    if (arrow.module) return [arrow];
    const source = own.find(({ from, on }) => from === arrow.from && on === arrow.to);
    return source ? [{ ...arrow, edge: source.edge }] : [];
  });
  const all = [...own, ...others];

  /** @type {Map<string, number>} */
  const parallels = new Map();
  const arrows = all.flatMap((arrow) => {
    const [from, to] = [frames.get(arrow.from), frames.get(arrow.to)];
    if (!from || !to) return [];
    const pair = `${arrow.from} ${arrow.to}`;
    parallels.set(pair, (parallels.get(pair) ?? 0) + 1);
    if (
      arrow.points.length &&
      same(from, pictured.get(arrow.from)) &&
      same(to, pictured.get(arrow.to))
    )
      return [arrow];
    const hasReturn = all.some((other) => other.from === arrow.to && other.to === arrow.from);
    return [routed(arrow, from, to, BEND * ((parallels.get(pair) ?? 1) - (hasReturn ? 0 : 1)))];
  });
  return { boxes, arrows };
}

/** @param {Frame} frame @returns {Point} */
export function centre({ x, y, width, height }) {
  return { x: x + width / 2, y: y + height / 2 };
}

/** @param {Flow} flow @param {Status[]} statuses @param {PlacedBox[]} pictured @param {(Point & {id: string}) | null} drag */
function boxesOf(flow, statuses, pictured, drag) {
  const entries = flow.entryAgents ?? flow.agents.slice(0, 1);
  const ends = statuses.filter((status) => status.terminal).map(({ id }) => id);
  const outside = pictured.filter(({ kind }) => kind === "outside").map(({ id }) => id);
  const boxes = unique([...flow.agents, ...ends, ...outside]).map((id) => {
    const agentKind = entries.includes(id) ? "entry" : "agent";
    /** @type {PlacedBox["kind"]} */
    const kind = flow.agents.includes(id) ? agentKind : ends.includes(id) ? "terminal" : "outside";
    const known = pictured.find((box) => box.id === id);
    /** @type {Line[]} */
    const lines = [{ style: "name", text: bare(id) }];
    if (kind !== "agent") lines.push({ style: "remark", text: kind });
    const size = known?.kind === kind ? known.frame : sizeOf(lines, 32, 18);
    const pinned = flow.layout && Object.hasOwn(flow.layout, id) ? flow.layout[id] : undefined;
    const place = pinned ?? known?.frame;
    return { id, kind, lines: known?.kind === kind ? known.lines : lines, size, place };
  });
  const placed = boxes.flatMap(({ place, size }) => (place ? [{ ...size, ...place }] : []));
  const x = placed.length ? Math.min(...placed.map((frame) => frame.x)) : 0;
  let y = placed.length ? Math.max(...placed.map((frame) => frame.y + frame.height)) + GAP : 0;
  return boxes.map(({ place, size: { width, height }, ...box }) => {
    const resting = place ?? { x, y };
    if (!place) y += height + GAP;
    const at = drag?.id === box.id ? drag : resting;
    return { ...box, frame: { x: Math.round(at.x), y: Math.round(at.y), width, height } };
  });
}

/** @param {Edge} edge @returns {Arrow} */
function guessed({ from, to, on, handover }) {
  const kind = handover ? (handover.mode ?? "gated") : "plain";
  const text = [on && `on ${on}`, handover && (on ? `(${kind})` : kind)].filter(Boolean).join(" ");
  /** @type {Line[]} */
  const lines = text ? [{ style: "headline", text }] : [];
  const frame = { x: 0, y: 0, ...sizeOf(lines, 14, 8) };
  return { from, to, on: on ?? null, kind, module: null, lines, points: [], frame };
}

/** `arrow` on a path whose middle stands `bend` to the side. @param {Arrow} arrow @param {Frame} from @param {Frame} to @param {number} bend */
function routed(arrow, from, to, bend) {
  const [start, end] = [centre(from), centre(to)];
  const length = Math.hypot(end.x - start.x, end.y - start.y);
  const middle = length
    ? {
        x: (start.x + end.x) / 2 - ((end.y - start.y) / length) * bend,
        y: (start.y + end.y) / 2 + ((end.x - start.x) / length) * bend,
      }
    : { x: start.x + from.width + bend, y: start.y };
  // A loop needs two sides.
  const corners = length
    ? [middle]
    : [-BEND, BEND].map((side) => ({ x: middle.x, y: middle.y + side }));
  const points = [exit(from, corners[0]), ...corners, exit(to, corners[corners.length - 1])];
  const { width, height } = arrow.frame;
  const frame = { x: middle.x - width / 2, y: middle.y - height / 2, width, height };
  return { ...arrow, points, frame };
}

/** Where a line from the centre to `target` leaves the frame. @param {Frame} frame @param {Point} target */
function exit(frame, target) {
  const { x, y } = centre(frame);
  const share = Math.min(
    frame.width / 2 / Math.abs(target.x - x),
    frame.height / 2 / Math.abs(target.y - y),
    1,
  );
  return { x: x + (target.x - x) * share, y: y + (target.y - y) * share };
}

/** @param {Line[]} lines @param {number} across @param {number} down The padding. */
function sizeOf(lines, across, down) {
  const widths = lines.map(({ style, text }) => text.length * FONT_SIZES[style] * CHARACTER_WIDTH);
  const height = lines.reduce((sum, { style }) => sum + FONT_SIZES[style] * LINE_HEIGHT, 0);
  return { width: Math.round(Math.max(0, ...widths) + across), height: Math.round(height + down) };
}
