// Who is at work, and what they did last.

/** @import { LiveAgent } from "../types.js" */
import { ask } from "../data/store.js";
import { h } from "../lib/dom.js";
import { age } from "../parts/bits.js";

export function liveAgents() {
  return ask("agents").value ?? [];
}

/** @param {string} id */
export function agentsOn(id) {
  return liveAgents()
    .filter((agent) => agent.task === id)
    .map(agentLine);
}

/** @param {LiveAgent} agent */
export function agentLine(agent) {
  const state = agent.isWaiting ? "waiting" : agent.isIdle ? "idle" : "working";
  const words = { waiting: " waits for a permission", idle: " is idle", working: "" };
  return h(
    "p.agent",
    { key: agent.id, "data-state": state },
    h("strong", agent.harness),
    words[state],
    agent.tool && [" · ", h("span.id", agent.tool, agent.file && ` ${agent.file}`)],
    " · ",
    age(agent.time),
  );
}
