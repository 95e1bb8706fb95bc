// The form of the box or edge that is chosen on the canvas.

/** @import { FlowEditor } from "./changes.js" */
import { h } from "../lib/dom.js";
import { bare } from "../lib/format.js";
import { withValue } from "../lib/values.js";
import { button, definitionLink } from "../parts/bits.js";
import { checkbox, field } from "../parts/fields.js";
import { picker } from "../parts/picker.js";
import { changeFlow, setEntry } from "./changes.js";
import { broughtArrow, edgeForm } from "./edge-form.js";
import { chosen, connect } from "./gestures.js";
import { close, panel } from "./panel.js";

/** @param {FlowEditor} editor */
export function inspector(editor) {
  const { box, arrow } = chosen;
  if (typeof arrow === "number") return arrow < editor.flow.flow.length && edgeForm(editor, arrow);
  const brought = arrow && editor.scene.arrows.find(({ module }) => module === arrow);
  if (brought) return broughtArrow(editor, brought);
  if (box && editor.flow.agents.includes(box)) return agentForm(editor, box);
  const kind = editor.scene.boxes.find(({ id }) => id === box)?.kind;
  if (kind === "outside") {
    const link = definitionLink(`agent:${box}`);
    const text = h("p", "An agent of the flow hands over to ", link, ", which is not in it.");
    return panel(bare(box ?? ""), text);
  }
  return (
    kind && panel(box ?? "", h("p", "A status at which a task ends. It is edited under Statuses."))
  );
}

/** @param {FlowEditor} editor @param {string} id */
function agentForm(editor, id) {
  const { session, scene } = editor;
  const newAgents = session.draft.newAgents ?? [];
  const index = newAgents.findIndex((agent) => agent.id === id);
  const write = (/** @type {string} */ body) => {
    const written = newAgents.with(index, withValue(newAgents[index], "body", body));
    session.change({ ...session.draft, newAgents: written }, `body ${id}`);
  };
  const hint = "A new agent, which is saved with the flow.";
  const text =
    index < 0
      ? h("p", "Its prompt: ", definitionLink(`agent:${id}`))
      : field({ label: "What it does", control: "prose", hint }, newAgents[index].body, write);
  const isEntry = scene.boxes.some((box) => box.id === id && box.kind === "entry");
  const ends = scene.boxes
    .filter(({ kind }) => kind !== "outside")
    .map((box) => ({ id: box.id, title: box.kind }));
  const remove = () => changeFlow(editor, { action: "remove-agent", id }).then(close);
  return panel(
    bare(id),
    text,
    checkbox("Entry agent: may take a task at any time", isEntry, (isOn) =>
      setEntry(editor, id, isOn),
    ),
    picker(
      "Draw an edge to",
      ends,
      (to) => ends.some((end) => end.id === to) && connect(editor, id, to),
    ),
    h("div.row", button("Remove from the flow", remove)),
  );
}
