// The answer to a question that keeps changing.

/** @import { Problem } from "./server.js" */
import { redraw } from "../lib/dom.js";
import { problemsOf } from "./server.js";

/**
 * At most one request is under way, and the last answer stays until the next has come.
 * @template T
 */
export class Latest {
  /** @type {T | undefined} */
  value;
  /** Why the last request failed. @type {Problem[]} */
  problems = [];
  /** Whether `value` or `problems` answer the question as it now stands. */
  isCurrent = false;
  #answered = "";
  /** @type {Promise<void> | null} */
  #pending = null;

  /** Call it in each drawing. @param {string} question @param {() => Promise<T>} load */
  follow(question, load) {
    this.isCurrent = question === this.#answered;
    if (!this.isCurrent && !this.#pending) this.#pending = this.#load(question, load);
    return this;
  }

  /** Asks again, after whatever is under way. @param {string} question @param {() => Promise<T>} load */
  async reload(question, load) {
    while (this.#pending) await this.#pending;
    this.#pending = this.#load(question, load);
    await this.#pending;
  }

  /** @param {string} question @param {() => Promise<T>} load */
  async #load(question, load) {
    try {
      this.value = await load();
      this.problems = [];
    } catch (error) {
      this.problems = problemsOf(error);
    }
    this.#answered = question;
    this.#pending = null;
    redraw();
  }
}
