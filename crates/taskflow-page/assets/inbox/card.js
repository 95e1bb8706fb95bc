// One thing that needs a person, with what their decision rests on.

/** @import { Card, LiveAgent, Need } from "../types.js" */
/** @import { Slot } from "./slots.js" */
import { connection, inProject } from "../data/connection.js";
import { canEdit, isLive } from "../data/snapshot.js";
import { afterDrawing, h } from "../lib/dom.js";
import { href } from "../lib/router.js";
import { age, badge, button, withCode } from "../parts/bits.js";
import { diffView } from "../parts/diff.js";
import { problemList } from "../parts/problems.js";
import { release } from "../tasks/actions.js";
import { agentLine } from "../tasks/agents.js";
import { decision, gateSentence, isAsking, newsSinceLook } from "../tasks/decision.js";
import { checkBadge, nextCommands, statusLabel, told } from "../tasks/standing.js";
import { focusBeside } from "./keys.js";
import { changeSize } from "./size.js";
import { elementOf } from "./slots.js";

/** @type {Record<Need, [string, "gate" | "bad" | "accent"]>} */
const NEEDS = {
  decision: ["Decide", "gate"],
  "stale-approval": ["Changed after approval", "bad"],
  answer: ["Question", "accent"],
  advice: ["Needs advice", "accent"],
  merge: ["Merge on the host", "gate"],
  abandoned: ["Abandoned", "bad"],
  "failed-landing": ["Landing failed", "bad"],
  stuck: ["Stuck", "bad"],
};

/** @param {Slot} slot @param {boolean} hasMore Whether the inbox has more than it shows. */
export function cardView(slot, hasMore) {
  const { key, project, title, card, agent } = slot.entry;
  const props = {
    key,
    tabindex: -1,
    "aria-label": title,
    "data-slot": key,
    "data-gone": slot.isGone,
    styles: { height: slot.height ? `${slot.height}px` : undefined },
    // What the person does in a card may change its height.
    onclick() {
      if (!slot.isGone) slot.height = undefined;
    },
  };
  if (slot.isGone) {
    const fate = hasMore
      ? "It is settled, or has made way for more urgent work."
      : "It no longer needs you.";
    return h("li.panel", props, h("p", h("strong", title), h("span.block", slot.outcome ?? fate)));
  }
  return h(
    "li.panel",
    props,
    card && ofTask({ ...card, project }, slot),
    agent && ofAgent(agent, project, title),
  );
}

/** @param {string} key */
export function projectBadge(key) {
  const { projects } = connection;
  return projects.length > 1 && h("span.project", projects.find((one) => one.key === key)?.name);
}

/** @param {LiveAgent} agent @param {string} project @param {string} title */
function ofAgent(agent, project, title) {
  const task =
    agent.task &&
    h("a", { href: inProject(project, href("tasks", agent.task)), "data-key": "o" }, agent.task);
  return [
    h("div.row.top", h("h2.grow", title)),
    h("p.row", badge("Permission", "gate"), projectBadge(project), task),
    agentLine({ ...agent, isWaiting: false }),
    h("p.note", withCode(`Answer it in its own window, in \`${agent.worktree}\`.`)),
  ];
}

/** @param {Card & {project: string}} task @param {Slot} slot */
function ofTask(task, slot) {
  /** @param {string} screen @param {Record<string, string>} [query] */
  const address = (screen, query) => inProject(task.project, href(screen, task.id, query));
  const hasChange = isLive && task.commit !== null;
  const grounds = [
    task.evidence.map(checkBadge),
    hasChange && h("a", { href: address("review"), "data-key": "o" }, "Review the change"),
    task.docs.map((doc) => h("a", { href: address("tasks", { doc }) }, `Read ${doc}`)),
  ];
  const move = isAsking(task) || task.need === "abandoned" ? null : task.lastMove;
  /** @param {string} outcome */
  const onDone = (outcome) => {
    const isByKey = document.activeElement?.matches(":focus-visible") !== false;
    slot.outcome = outcome;
    // Scrolling would move the next card under a pointer.
    afterDrawing(() => focusBeside(elementOf(slot), 1, !isByKey));
  };
  return [
    h(
      "div.row.top",
      h("h2.grow", h("a", { href: address("tasks"), "data-key": !hasChange && "o" }, task.title)),
      h("small", age(task.question?.time ?? task.since, "Waiting for ", "")),
    ),
    h(
      "p.row",
      badge(...NEEDS[task.need]),
      badge(`P${task.priority}`, task.priority < 2 ? "bad" : "plain"),
      projectBadge(task.project),
      statusLabel(task.shownStatus ?? { title: task.status }),
      task.labels.map((label) => badge(label)),
    ),
    newsSinceLook(task, task.recent),
    !isAsking(task) &&
      h("p.note", move && `${told(move)}. `, gateSentence(task), abandonment(task)),
    move?.note && h("p.remark", move.note),
    h("p.row.grounds", grounds),
    hasChange && changeSize(task),
    problemList(task.warnings, false),
    task.changedDocs.map(({ name, diff }) => [
      h("p.note", `Changes to ${name}:`),
      diffView(`${task.id} ${name}`, diff),
    ]),
    decision(task, task.question, onDone),
    ["abandoned", "failed-landing"].includes(task.need) &&
      h(
        "div.row",
        nextCommands(task, 1),
        canEdit && task.claim && button("End the claim", () => release(task)),
      ),
  ];
}

/** @param {Card} task */
function abandonment({ need, claim }) {
  const fate = claim?.abandoned ? "has gone" : "has given no sign for an hour";
  return (
    need === "abandoned" &&
    withCode(`${claim?.name} ${fate}. The work so far is in \`${claim?.worktree}\`.`)
  );
}
