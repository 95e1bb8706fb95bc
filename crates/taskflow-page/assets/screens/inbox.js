// What waits for a person, most urgent first.

/** @import { Event, Task } from "../types.js" */
import { isLive } from "../data/snapshot.js";
import { definitions, tasks } from "../data/store.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { href } from "../lib/router.js";
import {
  age,
  badge,
  button,
  copyable,
  emptyState,
  firstOf,
  heading,
  section,
} from "../parts/bits.js";
import { allProblems, problemList } from "../parts/problems.js";
import { newTask } from "../tasks/actions.js";
import { decision, gateSentence } from "../tasks/decision.js";
import { changesSinceApproval } from "../tasks/documents.js";
import { notifyButton } from "../tasks/notifications.js";
import {
  byUrgency,
  isOpen,
  lastMove,
  nextCommands,
  statusLabel,
  statusOf,
  taskBadges,
  told,
  waitingTasks,
} from "../tasks/standing.js";
import { newDefinition } from "./library.js";

const MOST_PROBLEMS = 4;

export function inboxScreen() {
  const waiting = waitingTasks();
  const [shown, more] = firstOf("inbox", waiting, 25);
  const about =
    waiting.length > 0 && `${count(waiting.length, "task")} cannot go on without a person.`;
  const nothing = tasks().length
    ? emptyState(
        "Nothing waits for you",
        "A task shows here when an agent reaches a gate: a step that needs a person's go-ahead.",
      )
    : firstSteps();
  const body = [
    heading("Inbox", about, notifyButton(), isLive && button("New task", newTask)),
    problems(),
    waiting.length ? h("ul.inbox", shown.map(item)) : nothing,
    more,
    approved(),
  ];
  return { title: "Inbox", body };
}

/** @param {Task} task */
function item(task) {
  const move = lastMove(task);
  const documents = task.docs.map((doc) =>
    h("a", { href: href("tasks", task.id, { doc }) }, `Read ${doc}`),
  );
  const changes =
    isLive &&
    task.branch &&
    h("a", { href: href("tasks", task.id, { tab: "changes" }) }, "See the changes");
  return h(
    "li.panel",
    { key: task.id },
    h(
      "div.row.top",
      badge(`P${task.priority}`, task.priority < 2 ? "bad" : "plain"),
      h("h2.grow", h("a", { href: href("tasks", task.id) }, task.title)),
    ),
    h(
      "p.row",
      statusLabel(statusOf(task)),
      taskBadges(task, false),
      documents,
      changes,
      move && h("small.push", age(move.time, "Waiting for ", "")),
    ),
    h("p.note", move && `${told(move)}. `, gateSentence(task)),
    move?.note && h("p.remark", move.note),
    problemList(task.warnings, false),
    changesSinceApproval(task),
    decision(task),
  );
}

/** @param {Event | undefined} event */
function isYes(event) {
  return event?.event === "gate-opened" || event?.event === "approved";
}

/** taskflow starts no agent, so an approved task still needs someone to type its command. */
function approved() {
  const isApproved = (/** @type {Task} */ { history }) =>
    isYes(history.findLast((event) => event.to || isYes(event)));
  const ready = tasks().filter(
    (task) => isOpen(task) && !task.waiting && !task.blocked && !task.claim && isApproved(task),
  );
  const [shown, more] = firstOf("approved", ready.sort(byUrgency), 10);
  const rows = shown.map((task) =>
    h(
      "li",
      { key: task.id },
      h("a.grow", { href: href("tasks", task.id) }, task.title),
      task.canLand && !task.hasHiddenId
        ? copyable(`taskflow land ${task.id}`)
        : nextCommands(task, 1),
    ),
  );
  return ready.length > 0 && section("Approved, and ready to start", h("ul.list", rows), more);
}

function problems() {
  const all = allProblems().filter(
    (problem) => !waitingTasks().some(({ id }) => id === problem.task),
  );
  const rest =
    all.length > MOST_PROBLEMS &&
    h("a", { href: href("install") }, `See all ${all.length} problems`);
  return all.length > 0 && h("div.stack", problemList(all.slice(0, MOST_PROBLEMS)), rest);
}

function firstSteps() {
  const installed = definitions().flows.filter((flow) => flow.installed);
  const choose = isLive && [
    h(
      "a.button",
      { href: href("install", "", { add: "flow:default" }) },
      "Install the default flow",
    ),
    button("Draw your own", () => newDefinition("flow")),
  ];
  const flow = installed.length
    ? h(
        "p",
        "Done: ",
        installed.map(({ id, title }, at) => [
          at > 0 && ", ",
          h("a", { href: href("flows", id) }, title),
        ]),
        ".",
      )
    : h("div.row", choose);
  const task = isLive
    ? h("div.row", button("Open the first task", newTask, { "data-look": "primary" }))
    : copyable('taskflow task new "TITLE"');
  return h(
    "ol.steps.panel",
    h(
      "li",
      h("h2", "Choose a flow"),
      h(
        "p",
        "A flow says which agents work on a task, in which order, and where a person must agree.",
      ),
      flow,
    ),
    h(
      "li",
      h("h2", "Open a task"),
      h("p", "It shows the command to type in your coding agent."),
      task,
    ),
    h(
      "li",
      h("h2", "Approve the work here"),
      h("p", "When an agent needs your go-ahead, the task comes to this inbox."),
    ),
  );
}
