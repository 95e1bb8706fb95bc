// Uses a page as a person does: by what it says, with a real pointer and keyboard.

import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import puppeteer from "puppeteer-core";

const AXE = fs.readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
const PROGRAMS = { chromium: ["chromium", "google-chrome"], firefox: ["firefox-esr", "firefox"] };
const PATIENCE = { timeout: 15_000, polling: 25 };

export const BROWSER = process.env.TASKFLOW_BROWSER ?? "chromium";

/** @param {object} [options] More of puppeteer's. */
export function launch(options) {
  const places = PROGRAMS[BROWSER].flatMap((name) =>
    process.env.PATH.split(":").map((folder) => `${folder}/${name}`),
  );
  const executablePath = places.find((place) => fs.existsSync(place));
  assert.ok(executablePath, `${BROWSER} is not on the PATH`);
  // Chromium does not start as root with its sandbox on.
  const args = ["--disable-quic", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])];
  const own = BROWSER === "firefox" ? { browser: "firefox" } : { args };
  return puppeteer.launch({
    executablePath,
    // The tests' own proxy signs its certificate itself.
    acceptInsecureCerts: true,
    defaultViewport: { width: 1440, height: 900 },
    ...own,
    ...options,
  });
}

/** How often a click is tried. */
const MOST_AIMS = 5;

export class Person {
  /** What the page has thrown. @type {Error[]} */
  errors = [];

  /** @param {import("puppeteer-core").Page} page */
  constructor(page) {
    this.page = page;
    page.on("pageerror", (error) => this.errors.push(error));
  }

  /** @param {string} url */
  async open(url) {
    await this.page.goto(url);
    await this.page.waitForSelector(".screen", PATIENCE);
  }

  /** @param {string} address As in `#board`. */
  async go(address) {
    await this.page.evaluate(
      (hash) =>
        new Promise((resolve) => {
          if (location.hash === hash) resolve();
          addEventListener("hashchange", () => setTimeout(resolve), { once: true });
          location.hash = hash;
        }),
      address,
    );
  }

  async reload() {
    await this.page.reload();
    await this.page.waitForSelector(".screen", PATIENCE);
  }

  /** The button, link or control that is called `name`, once it can be used. @param {string} name */
  async find(name, within = "#app") {
    const look = (sought, selector) => {
      const scope = document.querySelector("dialog[open]") ?? document.querySelector(selector);
      const all =
        scope?.querySelectorAll(
          "a, button, input, select, textarea, summary, [role=button], [role=link]",
        ) ?? [];
      const nameOf = (one) =>
        one.getAttribute("aria-label") ??
        (one.closest("label")?.querySelector("span") ?? one).textContent;
      const fitting = [...all].filter((one) =>
        sought.endsWith("…") ? nameOf(one).startsWith(sought.slice(0, -1)) : nameOf(one) === sought,
      );
      return fitting.find((one) => one.getAttribute("aria-disabled") !== "true");
    };
    return this.#until(`"${name}" to use`, look, name, within);
  }

  /** @param {string} name @param {string} [within] */
  async click(name, within) {
    const element = await this.find(name, within);
    if (await element.evaluate((one) => Boolean(one.closest(".canvas")))) {
      // A new box moves to its place when the server has laid the flow out.
      await this.settled();
      const box = await this.find(name, within);
      await box.evaluate((one) => one.scrollIntoView({ block: "center" }));
      return box.click();
    }
    // An answer of the server may move or replace a control while the pointer is on its way.
    for (let tries = 0; tries < MOST_AIMS; tries++) {
      if (await this.#hits(tries ? await this.find(name, within) : element)) return;
    }
    throw new Error(`every click on "${name}" has missed it`);
  }

  /** Clicks `element`, and says whether the click reached it. One that misses does nothing. */
  async #hits(element) {
    await element.evaluate((one) => {
      // The toolbar stays at the top of the window, over whatever is there.
      one.scrollIntoView({ block: "center" });
      window.aim = new AbortController();
      const judge = (event) => {
        if (one.contains(event.target)) return window.aim.abort();
        event.preventDefault();
        event.stopImmediatePropagation();
      };
      addEventListener("click", judge, { capture: true, signal: window.aim.signal });
    });
    const failure = await element.click().catch((error) => error);
    const hasMissed = () => {
      const isStillAiming = window.aim?.signal.aborted === false;
      window.aim?.abort();
      return isStillAiming;
    };
    // A click that has hit may have left the page.
    const isMissed = await this.page.evaluate(hasMissed).catch(() => false);
    if (failure && !isMissed) throw failure;
    return !isMissed;
  }

  /** Replaces a control's text by typing. @param {string} name @param {string} text @param {string} [within] */
  async fill(name, text, within) {
    const control = await this.find(name, within ?? "main");
    await control.evaluate((one) => {
      one.focus();
      one.select();
    });
    await (text ? this.page.keyboard.type(text) : this.press("Backspace"));
  }

  /** Types into a picker, and sends it. @param {string} name @param {string} text */
  async pick(name, text) {
    await this.fill(name, text);
    await this.click(`${name}: add`);
  }

  /** @param {string} name @param {string} value @param {string} [within] */
  async choose(name, value, within) {
    assert.deepEqual(await (await this.find(name, within)).select(value), [value]);
  }

  /** @param {string} name */
  async valueOf(name) {
    return (await this.find(name)).evaluate((one) => one.value);
  }

  /** Each key in turn, such as `Tab` or `Control+z`. @param {string[]} keys */
  async press(...keys) {
    for (const chord of keys.map((key) => key.split("+"))) {
      for (const key of chord) await this.page.keyboard.down(key);
      for (const key of chord.reverse()) await this.page.keyboard.up(key);
    }
  }

  /** Presses Tab until the focus is on what starts with `name`. @param {string} name */
  async tabTo(name, key = "Tab") {
    for (let presses = 0; presses < 80; presses++) {
      if ((await this.focused()).startsWith(name)) return;
      await this.press(key);
    }
    assert.fail(`the keyboard does not reach "${name}"`);
  }

  focused() {
    return this.page.evaluate(() => {
      const one = document.activeElement;
      if (one.matches("body, main")) return "";
      return (
        one.getAttribute("aria-label") ??
        (one.closest("label")?.querySelector("span") ?? one).textContent
      );
    });
  }

  /** @param {string} from A selector. @param {string | {x: number, y: number}} to One too, or a distance. */
  async drag(from, to) {
    const middle = (selector) =>
      this.page.$eval(selector, (one) => {
        const { x, y, width, height } = one.getBoundingClientRect();
        return { x: x + width / 2, y: y + height / 2 };
      });
    await this.settled();
    const start = await middle(from);
    const end =
      typeof to === "string" ? await middle(to) : { x: start.x + to.x, y: start.y + to.y };
    await this.page.mouse.move(start.x, start.y);
    await this.page.mouse.down();
    await this.page.mouse.move(end.x, end.y, { steps: 5 });
    await this.page.mouse.up();
  }

  /** Waits until the picture is that of the draft. */
  settled() {
    return this.#until("the analysis", () => !document.querySelector("[aria-busy]"));
  }

  /** Reads the diff, which must have each of `texts`, and saves. @param {string[]} texts */
  async save(...texts) {
    await this.click("Review and save");
    await this.find("Save");
    for (const text of texts) await this.sees(text, "dialog");
    await this.submit("Save");
  }

  /** Presses a dialog's button, and waits for it to close. @param {string} name */
  async submit(name) {
    await this.click(name);
    await this.#until("the dialog to close", () => !document.querySelector("dialog"));
  }

  /** @param {string} text */
  sees(text, within = "#app") {
    const look = (sought, selector) =>
      document.querySelector(selector)?.textContent.includes(sought);
    return this.#until(`"${text}" in ${within}`, look, text, within);
  }

  /** @param {string} text */
  seesNo(text, within = "#app") {
    const look = (sought, selector) =>
      !document.querySelector(selector)?.textContent.includes(sought);
    return this.#until(`"${text}" to leave ${within}`, look, text, within);
  }

  /** The text of each element. @param {string} selector */
  texts(selector) {
    return this.page.$$eval(selector, (all) => all.map((one) => one.textContent));
  }

  /** What axe-core counts as serious or critical on the screen. */
  async accessibilityFaults() {
    if (!(await this.page.evaluate(() => "axe" in window))) await this.page.evaluate(AXE);
    return this.page.evaluate(async () => {
      const { violations } = await window.axe.run({ resultTypes: ["violations"] });
      const grave = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
      return grave.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
    });
  }

  async #until(what, look, ...args) {
    try {
      return await this.page.waitForFunction(look, PATIENCE, ...args);
    } catch (cause) {
      const shown = await this.page.evaluate(() => document.getElementById("app")?.textContent);
      throw new Error(`waited for ${what}. ${this.errors.join("\n")}\nThe page says:\n${shown}`, {
        cause,
      });
    }
  }
}
