// What the pointer and the keyboard do on the canvas, and what is chosen there.

/** @import { PlacedBox, Point } from "../types.js" */
/** @import { Arrow } from "./scene.js" */
/** @import { FlowEditor } from "./changes.js" */
import { afterDrawing, redraw } from "../lib/dom.js";
import { bare } from "../lib/format.js";
import { addEdge, changeFlow, moveBox, removeEdge } from "./changes.js";
import { centre } from "./scene.js";

const GRID = 10;
/** A pointer that has moved less than this has clicked. */
const DRAG_THRESHOLD = 4;
/** @type {Record<string, [number, number]>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const HINT =
  "Drag a box to move it, and its dot to draw an edge. Choose an edge to change it, or to put a step on it. By keyboard: Enter chooses, the arrow keys move, C starts an edge, Delete removes.";

/** Whether the last press became a drag, whose end is no click. */
let hasDragged = false;

export const chosen = {
  flow: "",
  /** @type {string | null} */
  box: null,
  /** An edge's place in the flow, or the id of the module that an arrow comes from. @type {number | string | null} */
  arrow: null,
  /** @type {(Point & {id: string}) | null} */
  drag: null,
  /** The edge that is being drawn. The keyboard gives it no tip. @type {{from: string, tip: Point | null} | null} */
  link: null,
};

/** @param {{box?: string, arrow?: number | string | null}} what */
export function choose({ box, arrow }) {
  Object.assign(chosen, { box: box ?? null, arrow: arrow ?? null, link: null });
}

/** Adds an edge, and leads on to its form. @param {FlowEditor} editor @param {string} from @param {string} to */
export function connect(editor, from, to) {
  choose({ arrow: addEdge(editor, from, to) });
  focusOn(".inspector select");
}

/** @param {FlowEditor} editor @returns {import("./canvas.js").Gestures} */
export function gestures(editor) {
  const { link } = chosen;
  const source = editor.scene.boxes.find(({ id }) => id === link?.from);
  return {
    box: (box) => ({
      ...pressable(chosen.box === box.id),
      "data-draggable": true,
      onpointerdown: (event) => pressBox(editor, box, event),
      onkeydown: (event) => boxKey(editor, box, event),
    }),
    handle: (box) =>
      isAgent(box) ? { onpointerdown: (event) => pressHandle(editor, box, event) } : null,
    arrow: (arrow) => ({
      ...pressable(chosen.arrow === nameOf(arrow)),
      onclick: () => choose({ arrow: nameOf(arrow) }),
      onkeydown: (event) => arrowKey(editor, arrow, event),
    }),
    paper: {
      onclick: ({ target }) =>
        target instanceof Element && !hasDragged && !target.closest("g") && choose({}),
      onpointerdown: () => {
        hasDragged = false;
      },
      onkeydown: ({ key }) => key === "Escape" && choose({}),
    },
    rubberBand: source && link?.tip ? [centre(source.frame), link.tip] : null,
    isDragging: Boolean(chosen.drag || link?.tip),
    hint:
      link && !link.tip
        ? `An edge from ${bare(link.from)}: choose the box at its end. Escape gives up.`
        : HINT,
  };
}

const pressable = (/** @type {boolean} */ isChosen) => ({
  role: "button",
  tabindex: 0,
  "aria-pressed": `${isChosen}`,
});
const nameOf = (/** @type {Arrow} */ arrow) => arrow.edge ?? arrow.module;
const isAgent = (/** @type {PlacedBox} */ { kind }) => kind === "agent" || kind === "entry";
const snapped = (/** @type {number} */ value) => Math.round(value / GRID) * GRID;

/** @param {string} selector */
function focusOn(selector) {
  afterDrawing(() => /** @type {HTMLElement | null} */ (document.querySelector(selector))?.focus());
}

/** @param {FlowEditor} editor @param {PlacedBox} box @param {KeyboardEvent} event */
function boxKey(editor, box, event) {
  const { id, frame } = box;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key in DIRECTIONS && box.kind !== "outside") {
    const [right, down] = DIRECTIONS[event.key].map(
      (sign) => sign * GRID * (event.shiftKey ? 5 : 1),
    );
    moveBox(editor, id, { x: frame.x + right, y: frame.y + down }, `nudge ${id}`);
  } else if (event.key === "Enter" || event.key === " ") {
    if (chosen.link && box.kind !== "outside") connect(editor, chosen.link.from, id);
    else choose({ box: id });
    focusOn(".inspector :is(select, input, a)");
  } else if (event.key.toLowerCase() === "c" && isAgent(box)) {
    chosen.link = { from: id, tip: null };
  } else if (isDelete(event) && isAgent(box)) {
    changeFlow(editor, { action: "remove-agent", id }).then(() => focusOn(".canvas .box"));
  } else {
    return;
  }
  event.preventDefault();
}

/** @param {FlowEditor} editor @param {Arrow} arrow @param {KeyboardEvent} event */
function arrowKey(editor, arrow, event) {
  if (event.key === "Enter" || event.key === " ") {
    choose({ arrow: nameOf(arrow) });
    focusOn(".inspector :is(select, a)");
  } else if (isDelete(event) && arrow.edge !== undefined && !arrow.module) {
    removeEdge(editor, arrow.edge);
    choose({});
    focusOn(".canvas .box");
  } else {
    return;
  }
  event.preventDefault();
}

/** @param {KeyboardEvent} event */
function isDelete({ key }) {
  return key === "Delete" || key === "Backspace";
}

/** @param {FlowEditor} editor @param {PlacedBox} box @param {PointerEvent} event */
function pressBox(editor, { id, kind, frame }, event) {
  if (event.button !== 0 || !event.isPrimary) return;
  if (chosen.link && kind !== "outside") return connect(editor, chosen.link.from, id);
  if (kind === "outside") return choose({ box: id });
  /** @param {Point} at @param {Point} start */
  const move = (at, start) => {
    const [x, y] = [frame.x + at.x - start.x, frame.y + at.y - start.y].map(snapped);
    chosen.drag = { id, x, y };
  };
  track(event, move, (isDone) => {
    if (isDone && chosen.drag) moveBox(editor, id, { x: chosen.drag.x, y: chosen.drag.y });
    // On a small screen the form covers part of the canvas, so a drag does not open it.
    else if (isDone) choose({ box: id });
    chosen.drag = null;
  });
}

/** A click on the dot starts an edge too, which the next click on a box ends. @param {FlowEditor} editor @param {PlacedBox} box @param {PointerEvent} event */
function pressHandle(editor, { id: from }, event) {
  event.stopPropagation();
  if (!event.isPrimary) return;
  chosen.link = { from, tip: null };
  const move = (/** @type {Point} */ tip) => {
    chosen.link = { from, tip };
  };
  track(event, move, (isDone) => {
    const tip = chosen.link?.tip;
    if (!isDone) chosen.link = null;
    if (!tip) return;
    const holdsTip = (/** @type {PlacedBox} */ { frame: { x, y, width, height } }) =>
      tip.x >= x && tip.x <= x + width && tip.y >= y && tip.y <= y + height;
    const target = editor.scene.boxes.find(holdsTip);
    chosen.link = null;
    if (isDone && target && target.kind !== "outside" && target.id !== from)
      connect(editor, from, target.id);
  });
}

/**
 * Follows a pressed pointer until it is let go, in the scene's coordinates. A second finger ends it.
 * @param {PointerEvent} press @param {(at: Point, start: Point) => void} move @param {(isDone: boolean) => void} end
 */
function track(press, move, end) {
  const svg = /** @type {SVGSVGElement} */ (
    /** @type {SVGElement} */ (press.target).ownerSVGElement
  );
  const inScene = (/** @type {PointerEvent} */ { clientX, clientY }) =>
    new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM()?.inverse());
  const [start, listening] = [inScene(press), new AbortController()];
  const threshold = DRAG_THRESHOLD * (press.pointerType === "touch" ? 2 : 1);
  let hasMoved = false;
  /** @param {PointerEvent} event */
  const follow = (event) => {
    if (event === press || (event.type !== "pointerdown" && event.pointerId !== press.pointerId))
      return;
    hasMoved ||=
      Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > threshold;
    hasDragged = hasMoved;
    if (event.type !== "pointermove") {
      listening.abort();
      end(event.type === "pointerup");
    } else if (hasMoved) {
      move(inScene(event), start);
    }
    redraw();
  };
  for (const type of /** @type {const} */ ([
    "pointerdown",
    "pointermove",
    "pointerup",
    "pointercancel",
  ])) {
    addEventListener(type, follow, { signal: listening.signal });
  }
}
