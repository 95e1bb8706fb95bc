// One flow on its canvas, with what the analysis says of the draft.

/** @import { Finding, Flow, FlowPicture } from "../types.js" */
/** @import { FlowEditor } from "../flow/changes.js" */
import { canEdit } from "../data/snapshot.js";
import { definitions } from "../data/store.js";
import { editorOf, formView } from "../editor/definition.js";
import { frame, problemsView } from "../editor/frame.js";
import { COMMON } from "../editor/kinds.js";
import { errorsOf } from "../editor/review.js";
import { previewOf } from "../editor/toolbar.js";
import { canvas } from "../flow/canvas.js";
import { arrange, changeFlow } from "../flow/changes.js";
import { chosen, gestures } from "../flow/gestures.js";
import { inspector } from "../flow/inspector.js";
import { sceneOf } from "../flow/scene.js";
import { statusesView } from "../flow/statuses.js";
import { h } from "../lib/dom.js";
import { definitionHref, go, href } from "../lib/router.js";
import { button, section } from "../parts/bits.js";
import { picker } from "../parts/picker.js";
import { missingDefinition, problemItem } from "../parts/problems.js";
import { newDefinition } from "./library.js";

/** A draft with an error has no picture, so its boxes stay where they last were. @type {WeakMap<object, FlowPicture>} */
const lastPictures = new WeakMap();

/** The message of the one warning to mark. Otherwise all are. */
let singledOut = "";

/** @param {string} id */
export function flowScreen(id) {
  const plain = editorOf("flow", id);
  if (!plain) return missingDefinition(`flow ${id}`, href("flows"));
  const { session } = plain;
  const preview = previewOf(plain);
  const isSound = !session.isInConflict && !(preview && errorsOf(preview).length);
  const saved = definitions().flows.find((flow) => flow.id === id);
  const latest = preview ? preview.value?.flow : saved;
  if (latest && (!preview || preview.isCurrent)) lastPictures.set(session, latest);
  const picture = lastPictures.get(session) ?? saved;

  const flow = /** @type {Flow} */ (session.draft.definition);
  const statuses =
    flow.statuses ?? definitions().flows.find((one) => one.id === "default")?.statuses ?? [];
  if (chosen.flow !== id) Object.assign(chosen, { flow: id, box: null, arrow: null, link: null });
  const scene = sceneOf(flow, statuses, picture, isSound, chosen.drag);
  const copy = () => newDefinition("flow", session.draft);
  /** @type {FlowEditor} */
  const editor = { ...plain, flow, statuses, scene, picture, copy };
  const findings = isSound ? (picture?.warnings ?? []) : [];
  const marked = findings.some(({ message }) => message === singledOut)
    ? findings.filter(({ message }) => message === singledOut)
    : findings;

  const drawing = canvas({
    id,
    title: flow.title,
    scene,
    markOfBox: (box) => marked.some(({ agents }) => agents.includes(box.id)) && "guilty",
    markOfArrow: ({ from, to, on }) =>
      marked.some(({ path }) =>
        path.some(
          (step) =>
            step.from === from && (step.to ?? to) === to && (step.on ?? on) === (on ?? step.on),
        ),
      ) && "guilty",
    ...(editor.isEditable
      ? { gestures: gestures(editor) }
      : { open: (box) => go(definitionHref(`agent:${box.id}`)) }),
    tools: editor.isEditable && [
      picker(
        "Add an agent, or name a new one",
        definitions().agents.filter((agent) => !flow.agents.includes(agent.id)),
        (name) => changeFlow(editor, { action: "add-agent", name }),
        { known: definitions().agents },
      ),
      flow.layout &&
        button("Arrange", () => arrange(editor), {
          title: "Forget the positions, and place the boxes automatically",
        }),
    ],
  });
  const about = editor.isEditable
    ? formView(editor, {
        ...COMMON,
        install: { label: "Modules to install with it", control: "lines" },
      })
    : formView(editor, { description: COMMON.description });
  const analysis = flow.agents.length
    ? [problemsView(editor), isSound && findingsView(findings, Boolean(latest))]
    : h("p.note", "Add the first agent. A task starts with it.");
  const isBusy = session.pending > 0 || preview?.isCurrent === false;
  const side = [
    section("Analysis", h("div.stack", { role: "status", "aria-busy": isBusy }, analysis)),
    (editor.isEditable && inspector(editor)) || section("About", about),
  ];
  const body = [h("div.split", drawing, h("div.side.sticky", side)), statusesView(editor)];
  return frame(editor, body, canEdit && button("Copy", copy));
}

/** @param {Finding[]} findings @param {boolean} isKnown */
function findingsView(findings, isKnown) {
  const verdict = "Sound: every task can reach its end, and no loop runs without a person.";
  if (!findings.length) return isKnown && h("p.sound", verdict);
  const items = findings.map((finding) => {
    const isOnly = finding.message === singledOut;
    const toggle = () => {
      singledOut = isOnly ? "" : finding.message;
    };
    const message = finding.message.replace(/^in the flow `[^`]*`, /, "");
    return problemItem(
      { ...finding, message },
      findings.length > 1 && button("Mark only this", toggle, { "aria-pressed": `${isOnly}` }),
    );
  });
  return h("ul.problems", items);
}
