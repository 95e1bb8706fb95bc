// Uses a page by touch, on a phone's screen.

export class Finger {
  /** @param {import("./person.js").Person} person */
  constructor(person) {
    this.person = person;
    this.page = person.page;
  }

  /** Call it before the page is opened. */
  takePhone() {
    return this.page.setViewport({ width: 390, height: 844, hasTouch: true });
  }

  /** The middle of an element, once it is in view. @param {string} selector */
  async reach(selector) {
    await this.person.settled();
    return (await this.page.waitForSelector(selector)).evaluate(bringIntoView);
  }

  /** Taps what is called `name`. @param {string} name */
  async tap(name) {
    await this.person.settled();
    const { x, y } = await (await this.person.find(name)).evaluate(bringIntoView);
    await this.page.touchscreen.tap(x, y);
  }

  /** Puts a finger on each of `starts`, and moves it by its one of `ways`. @param {Point[]} starts @param {Point[]} ways */
  async slide(starts, ways) {
    const [touches, steps] = [[], 5];
    for (const { x, y } of starts) touches.push(await this.page.touchscreen.touchStart(x, y));
    for (let step = 1; step <= steps; step++) {
      for (const [at, touch] of touches.entries()) {
        const [start, way] = [starts[at], ways[at]];
        await touch.move(start.x + (way.x * step) / steps, start.y + (way.y * step) / steps);
      }
    }
    for (const touch of touches) await touch.end();
  }
}

/** @typedef {{x: number, y: number}} Point */

function bringIntoView(element) {
  const middle = (one) => {
    const { x, y, width, height } = one.getBoundingClientRect();
    return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
  };
  const paper = element.closest(".canvas");
  (paper ?? element).scrollIntoView({ block: "center" });
  // Firefox does not scroll to a part of an SVG.
  paper?.scrollBy(middle(element).x - middle(paper).x, middle(element).y - middle(paper).y);
  return middle(element);
}
