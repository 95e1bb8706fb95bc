// The agents that a flow's draft creates, when a file takes the id of one before it is saved.

/** @import { DefinitionEditor } from "./definition.js" */
/** @import { Fields } from "../lib/values.js" */
import { allDefinitions } from "../data/store.js";
import { h } from "../lib/dom.js";
import { definitionHref, go } from "../lib/router.js";
import { withValue } from "../lib/values.js";
import { button } from "../parts/bits.js";
import { toast } from "../parts/toast.js";
import { draftNames, startDraft } from "./session.js";

/** The flow cannot be saved until each of these is settled. @param {DefinitionEditor} editor */
export function takenAgents({ session }) {
  const agents = session.isSaving ? [] : (session.draft.newAgents ?? []);
  const drop = (/** @type {Fields} */ agent) => {
    const rest = agents.filter((other) => other !== agent);
    session.change(withValue(session.draft, "newAgents", rest.length ? rest : undefined));
  };
  const merge = (/** @type {Fields} */ agent) => {
    const name = `agent:${agent.id}`;
    if (draftNames().includes(name))
      return toast(`Save or discard your changes to ${agent.id} first.`);
    startDraft(name, { definition: agent });
    drop(agent);
    go(definitionHref(name));
  };
  const taken = agents.filter((agent) => allDefinitions().has(`agent:${agent.id}`));
  return taken.map((agent) =>
    h(
      "section.panel.gate",
      { key: agent.id, role: "alert" },
      h("h2", `The agent ${agent.id} has been created while you were editing`),
      h("p", "The flow will use that agent. This is your text for it, which is not saved yet:"),
      h("pre.text", agent.body),
      h(
        "div.row",
        button("Merge my text into it", () => merge(agent), { "data-look": "primary" }),
        button("Drop my text", () => drop(agent)),
      ),
    ),
  );
}
