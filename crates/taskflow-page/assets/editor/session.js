// One editor's draft, with its undo history and the saved version that it started from.

/** @import { Preview } from "../types.js" */
import { keep, kept, keptNames, onKeptElsewhere } from "../data/kept.js";
import { Latest } from "../data/latest.js";
import { redraw } from "../lib/dom.js";
import { same } from "../lib/values.js";

/**
 * @template T
 * @typedef {{value: T | null, revision: string}} Saved What the disk has. `null` means nothing.
 */

const KEPT_AS = "draft ";
const MAX_UNDO = 200;
/** Typing in one field without a longer pause than this is one step. */
const TYPING_PAUSE_MS = 1000;

/** @type {Map<string, Session<any>>} */
const sessions = new Map();

/** @template T */
export class Session {
  /** @type {T[]} */
  #past = [];
  /** @type {T[]} */
  #future = [];
  #lastChange = { field: "", time: 0 };
  /** @type {Latest<Preview>} */
  preview = new Latest();
  isSaving = false;
  /** How many of the changes that the server works out are still to come. */
  pending = 0;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** @param {string} name @param {Saved<T>} base @param {T} draft */
  constructor(name, base, draft) {
    this.name = name;
    /** The version that the draft is a change of. */
    this.base = base;
    /** The version that the disk has now. */
    this.saved = base;
    this.draft = draft;
  }

  get isDirty() {
    return !same(this.draft, this.base.value);
  }

  /** Whether the file has changed under a draft. */
  get isInConflict() {
    return !this.isSaving && this.saved.revision !== this.base.revision;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** @param {T} draft @param {string} [field] Makes one step of a run of changes to it. */
  change(draft, field = "") {
    if (same(draft, this.draft)) return;
    const [last, time] = [this.#lastChange, Date.now()];
    if (!field || field !== last.field || time - last.time > TYPING_PAUSE_MS)
      this.#remember(this.draft);
    this.#lastChange = { field, time };
    this.#set(draft);
  }

  /**
   * Has the server work out a new draft, after any that it was asked for earlier.
   * @template A @param {() => Promise<A>} ask @param {(answer: A) => void} take
   */
  revise(ask, take) {
    const run = async () => {
      const [draft, revision] = [this.draft, this.saved.revision];
      const answer = await ask();
      // The answer lacks whatever was typed or saved meanwhile, so the question is put again.
      if (draft === this.draft && revision === this.saved.revision) take(answer);
      else await run();
    };
    this.pending++;
    const done = this.#queue.then(run).finally(() => {
      this.pending--;
      redraw();
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  undo() {
    this.#step(this.#past, this.#future);
  }

  redo() {
    this.#step(this.#future, this.#past);
  }

  /** Goes on from the disk's version with `draft`. Undo leads back to both that and the old draft. @param {T} draft */
  rebase(draft) {
    this.#remember(this.draft);
    this.base = this.saved;
    if (this.saved.value !== null && !same(this.saved.value, draft))
      this.#remember(this.saved.value);
    this.#set(draft);
  }

  /** Takes up what has been written for the draft, which may spell it otherwise. @param {Saved<T>} saved */
  settle(saved) {
    if (saved.value === null) return this.close();
    [this.base, this.saved] = [saved, saved];
    this.#set(saved.value);
  }

  /** Drops the draft. */
  close() {
    sessions.delete(this.name);
    keep(KEPT_AS + this.name, null);
  }

  /** Takes up what the disk has, unless that would lose the draft. @param {Saved<T>} saved */
  follow(saved) {
    this.saved = saved;
    const isSafe = !this.pending && (!this.isDirty || same(this.draft, saved.value));
    if (saved.revision === this.base.revision || !isSafe || saved.value === null) return;
    // A step back would take someone else's change back too.
    if (!same(this.draft, saved.value)) [this.#past, this.#future] = [[], []];
    this.base = saved;
    this.#set(saved.value);
  }

  /** Takes up another tab's draft. This tab's own is one Undo away. @param {{base: Saved<T>, draft: T} | null} theirs */
  adopt(theirs) {
    const draft = theirs?.draft ?? this.base.value;
    if (draft === null) return void sessions.delete(this.name);
    if (!same(draft, this.draft)) this.#remember(this.draft);
    [this.base, this.draft] = [theirs?.base ?? this.base, draft];
  }

  /** @param {T} draft */
  #remember(draft) {
    this.#past = [...this.#past.slice(1 - MAX_UNDO), draft];
    this.#future = [];
    this.#lastChange = { field: "", time: 0 };
  }

  /** @param {T[]} from @param {T[]} to */
  #step(from, to) {
    const draft = from.pop();
    if (draft === undefined) return;
    to.push(this.draft);
    this.#lastChange = { field: "", time: 0 };
    this.#set(draft);
  }

  /** @param {T} draft */
  #set(draft) {
    this.draft = draft;
    keep(KEPT_AS + this.name, this.isDirty ? { base: this.base, draft } : null);
    redraw();
  }
}

/**
 * The session called `name`, or none if neither the disk nor a draft has anything.
 * @template T @param {string} name @param {Saved<T>} saved @returns {Session<T> | null}
 */
export function sessionOf(name, saved) {
  let session = sessions.get(name);
  if (!session) {
    const { base, draft } = kept(KEPT_AS + name) ?? { base: saved, draft: saved.value };
    session = new Session(name, base, draft);
    sessions.set(name, session);
  }
  session.follow(saved);
  if (session.isDirty || saved.value !== null) return session;
  sessions.delete(name);
  return null;
}

/** @param {string} name @param {unknown} draft Of something that the disk does not have. */
export function startDraft(name, draft) {
  sessions.delete(name);
  keep(KEPT_AS + name, { base: { value: null, revision: "" }, draft });
}

/** The names of the sessions that have unsaved changes. */
export function draftNames() {
  return keptNames(KEPT_AS);
}

onKeptElsewhere((name) => {
  if (name.startsWith(KEPT_AS)) sessions.get(name.slice(KEPT_AS.length))?.adopt(kept(name));
  redraw();
});
