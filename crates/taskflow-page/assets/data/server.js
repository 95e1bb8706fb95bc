// Requests to the server, with its token.

/** @import { Diagnostic } from "../types.js" */

/** @typedef {Diagnostic & {task?: string | null}} Problem With the task that it is about, if any. */

/** Where the tabs of one address share the token, so that a new one reaches those that are open. */
const TOKEN_KEY = "taskflow:token";

/** The key of the project that the address names. An empty one means the server's first. */
export const CHOSEN_PROJECT = new URLSearchParams(location.search).get("project") ?? "";

/** A request that did not succeed. */
export class Failure extends Error {
  /** @param {Problem[]} problems */
  constructor(problems) {
    super(problems[0]?.message);
    this.problems = problems;
  }
}

/** @param {string} code @param {string} message @param {string} help */
export function failure(code, message, help) {
  return new Failure([{ severity: "error", code, message, help, location: null }]);
}

/** The problems behind something that was thrown. @param {unknown} error */
export function problemsOf(error) {
  if (error instanceof Failure) return error.problems;
  throw error;
}

/** Moves the token out of the address bar, where a screen share would show it. */
export function takeToken() {
  const [, token] = /^#token=(\w+)/.exec(location.hash) ?? [];
  if (!token) return;
  localStorage.setItem(TOKEN_KEY, token);
  history.replaceState(null, "", "#inbox");
}

/** @param {string} path @param {RequestInit} [options] */
export function request(path, options) {
  const headers = { Authorization: `Bearer ${localStorage.getItem(TOKEN_KEY)}` };
  return fetch(`/api/${path}`, { ...options, headers });
}

/** @param {string} name @param {string} [of] */
export function get(name, of = "", project = CHOSEN_PROJECT) {
  return answerOf(request(`${name}?${new URLSearchParams({ of, project })}`));
}

/** @param {string} name @param {object} body */
export function post(name, body, project = CHOSEN_PROJECT) {
  return answerOf(
    request(`${name}?${new URLSearchParams({ project })}`, {
      method: "POST",
      body: JSON.stringify(body),
    }),
  );
}

/** @param {Promise<Response>} sent @returns {Promise<any>} */
async function answerOf(sent) {
  const [isOk, answer] = await sent
    .then(async (response) => [response.ok, await response.json()])
    .catch(() => {
      const help = "Start `taskflow ui` again, and open its address. What you typed is kept.";
      throw failure("offline", "the server did not answer", help);
    });
  if (isOk) return answer;
  throw new Failure([...answer.errors, ...answer.warnings]);
}
