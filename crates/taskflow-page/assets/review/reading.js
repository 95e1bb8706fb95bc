// The review that is open, and the files of it that have been read. It stays on the commit that it
// first showed, so that no code changes under a person who is about to decide.

/** @import { ChangedFile, FileContent, Review } from "../types.js" */
import { connection } from "../data/connection.js";
import { Latest } from "../data/latest.js";
import { get } from "../data/server.js";
import { version } from "../data/store.js";
import { param } from "../lib/router.js";

/** The server has few threads, and other requests must get their turn. */
const MOST_AT_ONCE = 2;

export class Reading {
  /** What the person has been shown. @type {{commit: string, events: number, weighty: number} | null} */
  shown = null;
  /** @type {Latest<Review | null>} */
  #review = new Latest();
  /** @type {Map<string, Latest<FileContent>>} */
  #files = new Map();
  /** The unchanged lines that have been opened in each file. @type {Map<string, number[][]>} */
  #opened = new Map();
  #underWay = 0;

  /** @param {string} id */
  constructor(id) {
    this.id = id;
  }

  /** Call it in each drawing. */
  review() {
    if (connection.state !== "open") return this.#review;
    return this.#review.follow(this.#question(), () => this.#load(this.shown));
  }

  /** Resolves once the review has been read afresh. */
  refresh() {
    return this.#review.reload(this.#question(), () => this.#load(this.shown));
  }

  /** Moves on to the task as it is now. */
  catchUp() {
    return this.#review.reload(this.#question(), () => this.#load(null));
  }

  /** Whether the task has changed in a way that the person must see before they decide. @param {Review} review */
  isBehind(review) {
    return Boolean(review.newer) || review.weightyEvents !== this.shown?.weighty;
  }

  /** A file's diff, which is asked for when its turn comes. @param {Review} review @param {ChangedFile} file @param {number[]} lines To show in any case. */
  file(review, file, lines) {
    const name = contentName(file);
    const latest = this.#files.get(name) ?? new Latest();
    this.#files.set(name, latest);
    if (this.#underWay >= MOST_AT_ONCE || connection.state !== "open") return latest;
    const opened = [...lines.map((line) => [line, line]), ...(this.#opened.get(name) ?? [])];
    const query = JSON.stringify({ compared: review.compared, key: file.key, opened });
    return latest.follow(`${connection.stream} ${opened}`, () => {
      this.#underWay++;
      return get("review-file", query).finally(() => this.#underWay--);
    });
  }

  /** @param {ChangedFile} file @param {number} first @param {number} last */
  open(file, first, last) {
    const name = contentName(file);
    this.#opened.set(name, [...(this.#opened.get(name) ?? []), [first, last]]);
  }

  #question() {
    return `${version("tasks")} ${param("changes")}`;
  }

  /** @param {Reading["shown"]} shown */
  async #load(shown) {
    const since = param("changes") ? param("changes") === "since" : null;
    /** @type {Review | null} */
    const review = await get(
      "review",
      JSON.stringify({ id: this.id, commit: shown?.commit, since }),
    );
    // Comments and runs of checks are on the screen as soon as they come.
    if (review && !(shown && this.isBehind(review))) {
      this.shown = { commit: review.commit, events: review.events, weighty: review.weightyEvents };
    }
    return review;
  }
}

/** Differs whenever the file's diff does. @param {ChangedFile} file */
export function contentName({ key, old, new: now }) {
  return [key, old?.mode, old?.version, now?.mode, now?.version].join(" ");
}
