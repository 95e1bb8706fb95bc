// Which part of a diagram is on the screen: zooming by buttons or two fingers. The browser scrolls.

/** @import { Point } from "../types.js" */
import { afterDrawing } from "../lib/dom.js";

const [LEAST_ZOOM, MOST_ZOOM] = [0.2, 2.5];

/**
 * Pixels on the screen for one of the scene. `readable` fits the diagram only while its text can be read.
 * @type {{zoom: number | "fit" | "readable"}}
 */
export const viewport = { zoom: "readable" };

const paperNow = () => /** @type {HTMLElement} */ (document.querySelector(".canvas"));
const drawingOf = (/** @type {Element} */ paper) =>
  /** @type {SVGSVGElement} */ (paper.firstElementChild);

/** @param {Element} element @returns {Point} */
function middleOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

/** Sets up a canvas that has just appeared. @param {HTMLElement} paper */
export function mountPaper(paper) {
  viewport.zoom = "readable";
  afterDrawing(() => {
    const start = paper.querySelector('[data-mark="current"]') ?? paper.querySelector(".box");
    if (start) centreOn(paper, start);
  });
  /** @type {ReturnType<typeof spread> | null} */
  let pinch = null;
  /** @param {TouchEvent} event */
  const follow = (event) => {
    const [before, now] = [pinch, event.touches.length === 2 ? spread(event.touches) : null];
    pinch = now;
    // `touch-action` has no effect on the parts of an SVG, so a drag would become a scroll.
    const isHeld = event.target instanceof Element && event.target.closest("[data-draggable]");
    if (event.cancelable && (now || isHeld)) event.preventDefault();
    if (before && now) zoomBy(now.distance / before.distance, before.middle, now.middle);
  };
  for (const type of /** @type {const} */ (["touchstart", "touchmove", "touchend", "touchcancel"]))
    paper.addEventListener(type, follow, { passive: false });
  paper.addEventListener("scrollend", () => keepInView(paper, ".box, .label, .arrow"));
}

/** @param {TouchList} touches */
function spread(touches) {
  const [one, other] = [touches[0], touches[1]];
  return {
    distance: Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1,
    middle: { x: (one.clientX + other.clientX) / 2, y: (one.clientY + other.clientY) / 2 },
  };
}

/** Zooms so that what is at `from` on the screen comes to `to`. @param {number} factor @param {Point} [from] @param {Point} [to] */
export function zoomBy(factor, from = middleOf(paperNow()), to = from) {
  const paper = paperNow();
  const old = drawingOf(paper).getBoundingClientRect();
  const scale = old.width / drawingOf(paper).viewBox.baseVal.width;
  viewport.zoom = Math.min(Math.max(scale * factor, Math.min(LEAST_ZOOM, scale)), MOST_ZOOM);
  afterDrawing(() => {
    const now = drawingOf(paper).getBoundingClientRect();
    const grown = now.width / old.width;
    paper.scrollBy(
      now.x + (from.x - old.x) * grown - to.x,
      now.y + (from.y - old.y) * grown - to.y,
    );
    keepInView(paper, ".box, .label");
  });
}

/** Goes to the nearest of `parts` if none is in view. @param {HTMLElement} paper @param {string} parts */
function keepInView(paper, parts) {
  const seen = paper.getBoundingClientRect();
  const isSeen = (/** @type {Element} */ part) => {
    const { left, right, top, bottom } = part.getBoundingClientRect();
    return left < seen.right && right > seen.left && top < seen.bottom && bottom > seen.top;
  };
  const all = [...paper.querySelectorAll(parts)];
  if (!all.length || all.some(isSeen)) return;
  const here = middleOf(paper);
  const away = (/** @type {Element} */ part) =>
    Math.hypot(middleOf(part).x - here.x, middleOf(part).y - here.y);
  centreOn(
    paper,
    all.reduce((nearest, part) => (away(part) < away(nearest) ? part : nearest)),
  );
}

/** @param {HTMLElement} paper @param {Element} part */
function centreOn(paper, part) {
  const [here, there] = [middleOf(paper), middleOf(part)];
  paper.scrollBy(there.x - here.x, there.y - here.y);
}
