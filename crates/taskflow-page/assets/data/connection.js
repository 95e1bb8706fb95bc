// Hears from the server what has changed. A browser allows few connections to one address, so one
// tab listens and tells the others.

/** @import { ServerStatus } from "../types.js" */
import { redraw } from "../lib/dom.js";
import { CHOSEN_PROJECT, request } from "./server.js";

const RETRY_MS = 1000;

export const connection = {
  /** @type {"starting" | "open" | "lost" | "refused"} */
  state: "starting",
  /** Every project of the server. @type {ServerStatus[]} */
  projects: [],
  /** The one that this tab shows. @type {ServerStatus | null} */
  status: null,
  /** Differs for each stream, since a new server counts from zero again. */
  stream: 0,
};

export function connect() {
  const tabs = new BroadcastChannel("taskflow");
  let isListener = false;
  /** @param {Partial<typeof connection>} news */
  const tell = (news) => {
    hear(news);
    tabs.postMessage(connection);
  };
  tabs.onmessage = ({ data }) => {
    if (data !== "hello") hear(data);
    else if (isListener) tell({});
  };
  tabs.postMessage("hello");
  navigator.locks.request("taskflow", async () => {
    isListener = true;
    for (;;) {
      tell({ state: await listen(tell).catch(() => /** @type {const} */ ("lost")) });
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  });
}

/** @param {Partial<typeof connection>} news */
function hear(news) {
  const key = connection.status?.key;
  Object.assign(connection, news);
  const isChosen = (/** @type {ServerStatus} */ one) => [one.key, ""].includes(CHOSEN_PROJECT);
  connection.status = connection.projects.find(isChosen) ?? null;
  // Another project has taken this port, and nothing in memory belongs to it.
  if (key && key !== connection.status?.key) location.reload();
  else redraw();
}

/**
 * Reads the events until they end. `EventSource` cannot send the token.
 * @param {(news: Partial<typeof connection>) => void} tell
 */
async function listen(tell) {
  const response = await request("events");
  if (!response.ok || !response.body) return "refused";
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  const stream = Math.random();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const events = (rest + chunk.value).split("\n\n");
    rest = events.pop() ?? "";
    const last = events.at(-1)?.replace(/^data:/, "");
    if (last) tell({ state: "open", projects: JSON.parse(last), stream });
  }
  return "lost";
}

/** An address of the page, such as `#board`, in the project with `key`. @param {string} key @param {string} address */
export function inProject(key, address) {
  return !key || key === connection.status?.key ? address : `?project=${key}${address}`;
}
