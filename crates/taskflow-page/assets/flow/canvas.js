// Draws a flow's scene as SVG, fitted to its place unless a person zooms.

/** @import { Child, Props } from "../lib/dom.js" */
/** @import { Frame, Line, PlacedBox, Point } from "../types.js" */
/** @import { Arrow, Scene } from "./scene.js" */
import { h } from "../lib/dom.js";
import { bare } from "../lib/format.js";
import { button, signButton } from "../parts/bits.js";
import { centre, FONT_SIZES, LINE_HEIGHT } from "./scene.js";
import { mountPaper, viewport, zoomBy } from "./viewport.js";

/**
 * @typedef {object} Gestures What makes a canvas an editor.
 * @property {(box: PlacedBox) => Props} box
 * @property {(box: PlacedBox) => Props | null} handle The dot from which an edge is drawn.
 * @property {(arrow: Arrow) => Props} arrow
 * @property {Props} paper
 * @property {Point[] | null} rubberBand The edge that is being drawn.
 * @property {boolean} isDragging
 * @property {string} hint
 *
 * @typedef {object} Options
 * @property {string} [id] Another diagram starts with a fresh zoom.
 * @property {string} title
 * @property {Scene} scene
 * @property {(box: PlacedBox) => string | false} [markOfBox]
 * @property {(arrow: Arrow) => string | false} [markOfArrow]
 * @property {(box: PlacedBox) => void} [open] What a click on an agent does, if nothing can be edited.
 * @property {Gestures} [gestures]
 * @property {Child} [tools]
 */

const MARGIN = 32;
const CORNER_RADIUS = 24;
const HEAD_LENGTH = 10;
const ZOOM_STEP = 1.25;
const LEGEND = {
  auto: "auto: goes on at once",
  gated: "gated: waits for a person",
  plain: "plain: hands nothing over",
};

/** What is in view, which must not shift under a drag. @type {Frame} */
let view = { x: 0, y: 0, width: 0, height: 0 };

/** @param {Options} options */
export function canvas(options) {
  const { title, scene, gestures, tools } = options;
  if (!gestures?.isDragging) view = boundsOf(scene, Boolean(gestures));
  const { zoom } = viewport;
  const isScaled = typeof zoom === "number";
  const drawing = h(
    "svg",
    {
      role: "group",
      "aria-label": `Diagram of ${title}`,
      viewBox: `${view.x} ${view.y} ${view.width} ${view.height}`,
      styles: { "--width": `${view.width * (isScaled ? zoom : 1)}px` },
    },
    // Boxes come first for the keyboard, and arrows end at their borders.
    scene.boxes.map((box) => boxView(box, options)),
    scene.arrows.map((arrow) =>
      h(
        "g.arrow",
        { "data-kind": arrow.kind, "data-mark": options.markOfArrow?.(arrow) },
        line(arrow.points, arrow.kind),
        gestures &&
          h("path.reach", { d: curve(arrow.points), onclick: gestures.arrow(arrow).onclick }),
      ),
    ),
    scene.arrows.map((arrow) => labelView(arrow, options)),
    gestures?.rubberBand &&
      h("g.arrow", { "data-kind": "plain" }, line(gestures.rubberBand, "plain")),
  );
  const fit = () => {
    viewport.zoom = zoom === "fit" ? "readable" : "fit";
  };
  const zooms = h(
    "div.row.push",
    signButton("−", "Zoom out", () => zoomBy(1 / ZOOM_STEP)),
    signButton("+", "Zoom in", () => zoomBy(ZOOM_STEP)),
    button("Fit width", fit, { "aria-pressed": `${zoom === "fit"}` }),
  );
  const legend = Object.entries(LEGEND).map(([kind, meaning]) =>
    h("small.key", { "data-kind": kind }, meaning),
  );
  const paper = {
    key: options.id,
    "data-zoom": isScaled ? "scaled" : zoom,
    mount: mountPaper,
    ...gestures?.paper,
  };
  return h(
    "div.stack",
    h("div.row.bottom", tools, zooms),
    h("div.canvas", paper, drawing),
    h("div.row", legend),
    gestures && h("p.note", { "aria-live": "polite" }, gestures.hint),
  );
}

/** @param {Scene} scene @param {boolean} needsRoom @returns {Frame} */
function boundsOf({ boxes, arrows }, needsRoom) {
  const frames = [...boxes, ...arrows].map(({ frame }) => frame);
  const corners = frames.flatMap(({ x, y, width, height }) => [
    { x, y },
    { x: x + width, y: y + height },
  ]);
  const points = [...corners, ...arrows.flatMap((arrow) => arrow.points)];
  /** @param {"x" | "y"} axis @param {number} least */
  const span = (axis, least) => {
    const values = points.length ? points.map((point) => point[axis]) : [0];
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const size = Math.max(high - low + 2 * MARGIN, needsRoom ? least : 0);
    return [Math.round((low + high - size) / 2), Math.round(size)];
  };
  const [[x, width], [y, height]] = [span("x", 360), span("y", 320)];
  return { x, y, width, height };
}

/** @param {PlacedBox} box @param {Options} options */
function boxView(box, { gestures, open, markOfBox }) {
  const { id, kind, frame, lines } = box;
  const mark = markOfBox?.(box);
  const opens = open &&
    kind !== "terminal" && {
      role: "link",
      tabindex: 0,
      onclick: () => open(box),
      onkeydown: (/** @type {KeyboardEvent} */ { key }) => key === "Enter" && open(box),
    };
  const name = `${bare(id)}, ${kind}${mark === "guilty" ? ", has a warning" : mark ? ", the task is here" : ""}`;
  const props = {
    key: id,
    "data-id": id,
    "data-kind": kind,
    "data-mark": mark,
    role: "img",
    "aria-label": name,
  };
  const handle = gestures?.handle(box);
  const dot = { cx: frame.x + frame.width, cy: centre(frame).y, ...handle };
  return h(
    "g.box",
    { ...props, ...opens, ...gestures?.box(box) },
    h("rect", { ...frame, rx: kind === "terminal" ? 18 : 8 }),
    text(lines, frame),
    handle && [h("circle.grip", { ...dot, r: 18 }), h("circle.handle", { ...dot, r: 7 })],
  );
}

/** @param {Arrow} arrow @param {Options} options */
function labelView(arrow, { gestures, markOfArrow }) {
  const { from, to, kind, lines, frame } = arrow;
  if (!lines.length && !gestures) return null;
  const mark = markOfArrow?.(arrow);
  const words = [
    `${bare(from)} to ${bare(to)}`,
    ...lines.map((one) => one.text),
    mark && "has a warning",
  ];
  const name = words.filter(Boolean).join(", ");
  const props = { "data-kind": kind, "data-mark": mark, role: "img", "aria-label": name };
  // An edge without words still needs something to take the focus.
  const { x, y } = centre(frame);
  const shape = lines.length ? frame : { x: x - 6, y: y - 6, width: 12, height: 12 };
  const background = h("rect", { ...shape, rx: 6 });
  return h("g.label", { ...props, ...gestures?.arrow(arrow) }, background, text(lines, frame));
}

/** @param {Line[]} lines @param {Frame} frame */
function text(lines, frame) {
  const { x, y } = centre(frame);
  let top = y - lines.reduce((sum, { style }) => sum + FONT_SIZES[style] * LINE_HEIGHT, 0) / 2;
  return lines.map(({ style, text: words }) => {
    const baseline = top + FONT_SIZES[style];
    top += FONT_SIZES[style] * LINE_HEIGHT;
    const props = { x, y: baseline, "data-style": style, "font-size": FONT_SIZES[style] };
    return h("text", props, `${words} `);
  });
}

/** A line with its head. A gate is a bar before the head. @param {Point[]} points @param {string} kind */
function line(points, kind) {
  const [before, tip] = points.slice(-2);
  const base = toward(tip, before, HEAD_LENGTH);
  const [across, down] = [(base.y - tip.y) / 2, (tip.x - base.x) / 2];
  /** @param {Point} at @param {number} reach */
  const bar = ({ x, y }, reach) =>
    `${x + across * reach} ${y + down * reach}L${x - across * reach} ${y - down * reach}`;
  const gate = kind === "gated" ? `M${bar(toward(tip, before, HEAD_LENGTH * 1.4), 1.3)}` : "";
  return [
    h("path.line", { d: curve([...points.slice(0, -1), base]) + gate }),
    h("path.head", { d: `M${tip.x} ${tip.y}L${bar(base, 1)}Z` }),
  ];
}

/** @param {Point[]} points */
function curve(points) {
  const at = (/** @type {Point} */ { x, y }) => `${x} ${y}`;
  const corners = points.slice(1, -1).map((corner, index) => {
    const [enter, leave] = [points[index], points[index + 2]].map((end) => {
      const length = Math.hypot(end.x - corner.x, end.y - corner.y);
      return toward(corner, end, Math.min(CORNER_RADIUS, length / 2));
    });
    return `L${at(enter)}Q${at(corner)} ${at(leave)}`;
  });
  return `M${at(points[0])}${corners.join("")}L${at(points[points.length - 1])}`;
}

/** @param {Point} from @param {Point} to @param {number} distance */
function toward(from, to, distance) {
  const share = distance / (Math.hypot(to.x - from.x, to.y - from.y) || 1);
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}
