// One task: its documents, changes and history, and all that can be done with it.

/** @import { OpenMove, Task } from "../types.js" */
import { canEdit, isLive } from "../data/snapshot.js";
import { taskOf, tasks } from "../data/store.js";
import { canvas } from "../flow/canvas.js";
import { h } from "../lib/dom.js";
import { bare } from "../lib/format.js";
import { definitionHref, go, href, param } from "../lib/router.js";
import { age, button, copyable, emptyState, facts, heading, section, tabs } from "../parts/bits.js";
import { problemList } from "../parts/problems.js";
import { absentTask } from "../tasks/absent.js";
import {
  advance,
  cancelOrReopen,
  claim,
  editTask,
  gather,
  prioritySelect,
  release,
  removeTask,
  setStatus,
} from "../tasks/actions.js";
import { agentsOn } from "../tasks/agents.js";
import { decision, gateSentence, isAsking, newsSinceLook } from "../tasks/decision.js";
import { changesSinceApproval, documentsView } from "../tasks/documents.js";
import { historyView } from "../tasks/history.js";
import {
  checkBadge,
  flowOf,
  isOpen,
  nextCommands,
  progress,
  statusLabel,
  statusOf,
  taskBadges,
  told,
} from "../tasks/standing.js";

/** @type {[string, string, (task: Task) => import("../lib/dom.js").Child][]} */
const TABS = [
  ["documents", "Documents", documentsView],
  ["history", "History", historyView],
  ["flow", "Place in the flow", flowView],
];

/** @param {string} id */
export function taskScreen(id) {
  const task = taskOf(id);
  if (!task) return absentTask(id);
  const [current, name, view] = TABS.find(([tab]) => tab === param("tab")) ?? TABS[0];
  const links = TABS.map(([tab, label]) => ({
    label,
    href: href("tasks", id, { tab }),
    isCurrent: tab === current,
  }));
  if (isLive) links.splice(1, 0, { label: "Changes", href: href("review", id), isCurrent: false });
  const hidden =
    task.hasHiddenId &&
    h(
      "p.note",
      "Its id spells a token, so it is hidden here. Run taskflow task list to see it, and revoke the token.",
    );
  const about = h("p.row", statusLabel(statusOf(task)), h("span.id", id), taskBadges(task));
  const [gate, latest] = [gateSentence(task), task.history.at(-1)];
  const body = [
    heading(task.title, about, canEdit && button("Edit", () => editTask(task))),
    hidden,
    problemList(task.warnings, false),
    (gate || isAsking(task)) &&
      h(
        "section.panel.gate",
        h("h2", isAsking(task) ? "Waiting for your answer" : "Waiting for your go-ahead"),
        h("p", gate),
        newsSinceLook(task, task.history),
        latest &&
          h("p.note", { role: "status" }, `Last change: ${told(latest)}, `, age(latest.time), "."),
        changesSinceApproval(task),
        decision(
          task,
          task.questions.find(({ answer }) => answer === null),
        ),
      ),
    h(
      "div.split",
      h(
        "div.stack",
        tabs("Task", links),
        h("h2.unseen", name),
        h("div.stack", { key: current }, view(task)),
      ),
      h(
        "div.side",
        nextStep(task),
        parts(task),
        section("Details", details(task)),
        canEdit && section("Manage", manage(task)),
      ),
    ),
  ];
  return { title: task.title, body };
}

/** @param {Task} task */
function nextStep(task) {
  if (!isOpen(task))
    return section(
      "Done",
      h("p", task.cancelled ? "This task is cancelled." : "This task is finished."),
    );
  const inTurn = task.moves.filter(({ agent }) => task.next.includes(agent));
  const needsChecks = inTurn.some(({ needs }) => needs?.checks?.length);
  return [
    task.turns.length > 0 &&
      section(
        "Next",
        h(
          "p.note",
          `${task.waiting ? "Once it is approved, type" : "Type"} this in your coding agent:`,
        ),
        nextCommands(task),
      ),
    (inTurn.length > 0 || task.canLand) &&
      section(
        "Moves",
        h(
          "ul.stack.tight",
          inTurn.map((move) => moveItem(task, move)),
        ),
        task.canLand && !task.hasHiddenId && copyable(`taskflow land ${task.id}`),
        needsChecks && !task.hasHiddenId && copyable(`taskflow verify ${task.id}`),
      ),
  ];
}

/** @param {Task} task @param {OpenMove} move */
function moveItem(task, move) {
  const { checks = [], docs = [], branch, approval } = move.needs ?? {};
  const needs = [
    ...checks.map((name) => `the check ${name} to pass on the present files`),
    ...docs.map((name) => `the document ${name}`),
    ...(branch ? [`its branch to be ${branch}`] : []),
    ...(approval ? ["a person's approval of its commit"] : []),
  ];
  const text = [
    `${bare(move.agent)} → ${move.to}`,
    needs.length > 0 && h("small.block", `Needs ${needs.join(", ")}`),
  ];
  const isLanding = branch === "landed" && task.branch;
  const label = `Move to ${move.to} as ${bare(move.agent)}`;
  return h(
    "li.row.top",
    h("span.grow", text),
    canEdit && !isLanding && button("Move", () => advance(task, move), { "aria-label": label }),
  );
}

/** @param {Task} task */
function parts(task) {
  const rows = task.subtasks.map(({ id, done }) =>
    h("li", h("a", { href: href("tasks", id) }, id), done && h("small", " done")),
  );
  return rows.length > 0 && section("Parts", progress(task), h("ul", rows));
}

/** @param {Task} task */
function details(task) {
  const { claim: holder } = task;
  const taskLink = (/** @type {string} */ id) => h("a.block", { href: href("tasks", id) }, id);
  const webLink = (/** @type {string} */ url) =>
    /^https?:\/\//i.test(url)
      ? h("a.block", { href: url, rel: "noreferrer", target: "_blank" }, url)
      : h("span.block", url);
  const evidence = task.evidence.map((result) =>
    h("span.block", checkBadge(result), " ", h("small", age(result.time))),
  );
  return facts([
    ["Flow", h("a", { href: href("flows", task.flow) }, flowOf(task)?.title ?? task.flow)],
    ["Priority", canEdit ? prioritySelect(task) : `P${task.priority}`],
    ["Owner", task.owner],
    [
      "Claim",
      holder && [
        holder.name,
        holder.branch && ` on ${holder.branch}`,
        ", ",
        age(holder.since),
        h("small.block", holder.worktree),
      ],
    ],
    ["At work", agentsOn(task.id)],
    ["Part of", task.parent && taskLink(task.parent)],
    ["Branch", task.branch && [task.branch, task.commit && ` at ${task.commit.slice(0, 10)}`]],
    ["Landed as", task.landed?.slice(0, 10)],
    ["Evidence", evidence],
    ["After", task.after.map(taskLink)],
    [
      "Before",
      tasks()
        .filter((other) => other.after.includes(task.id))
        .map(({ id }) => taskLink(id)),
    ],
    ["Links", task.links.map(webLink)],
  ]);
}

/** @param {Task} task */
function manage(task) {
  return h(
    "div.row",
    isOpen(task) && button(task.claim ? "Take over" : "Claim", () => claim(task)),
    task.claim && button("End the claim", () => release(task)),
    button("Set status", () => setStatus(task)),
    button("Copy its history here", () => gather(task), {
      title:
        "Copy its event files from the other worktrees into this one, so that a commit has them all",
    }),
    button(task.cancelled ? "Reopen" : "Cancel task", () => cancelOrReopen(task)),
    button("Remove", () => removeTask(task)),
  );
}

/** @param {Task} task */
function flowView(task) {
  const flow = flowOf(task);
  if (!flow)
    return emptyState(
      "Its flow is gone, or has an error",
      "Fix the flow, or give the task another with Set status.",
    );
  const steps = flow.statuses.map((status) =>
    h("li", { "aria-current": status.id === task.status && "step" }, statusLabel(status)),
  );
  const here = isOpen(task) ? task.next : [task.status];
  return [
    h("ol.pipeline", steps),
    canvas({
      title: flow.title,
      scene: flow,
      markOfBox: ({ id }) => here.includes(id) && "current",
      open: (box) => go(definitionHref(`agent:${box.id}`)),
    }),
  ];
}
