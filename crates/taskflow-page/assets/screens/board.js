// Every task, by flow and status.

/** @import { Status, Summary } from "../types.js" */
import { findTasks } from "../data/search-index.js";
import { canEdit } from "../data/snapshot.js";
import { ask, tasks } from "../data/store.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { href, param, setQuery } from "../lib/router.js";
import { unique } from "../lib/values.js";
import {
  age,
  badge,
  button,
  emptyState,
  firstOf,
  heading,
  loading,
  section,
  tabs,
} from "../parts/bits.js";
import { select } from "../parts/fields.js";
import { problemList } from "../parts/problems.js";
import { newTask, openNextTask, prioritySelect, sync } from "../tasks/actions.js";
import { agentLine, agentsOn, liveAgents } from "../tasks/agents.js";
import {
  flowOf,
  isOpen,
  nextCommands,
  progress,
  statusLabel,
  statusOf,
  taskBadges,
  told,
} from "../tasks/standing.js";

const CARDS_AT_FIRST = 6;
const CLOSED_AT_FIRST = 3;

/** A cancelled task keeps its status, and would crowd that column. No real status has this id. */
const CANCELLED = { id: "", title: "Cancelled" };

/** @type {[string, string, (task: Summary) => unknown][]} */
const STATES = [
  ["", "All tasks", () => true],
  ["open", "Open", isOpen],
  ["waiting", "Waiting for a person", (task) => task.waiting],
  ["claimed", "Claimed", (task) => task.claim],
  ["blocked", "Blocked", (task) => task.blocked && isOpen(task)],
  ["closed", "Finished or cancelled", (task) => !isOpen(task)],
];

export function boardScreen() {
  const { value, problems } = ask("tasks");
  if (!value && !problems.length) return loading("Board");
  const shown = filtered();
  const flows = [...Map.groupBy(shown, (task) => task.flow)].sort(
    ([first, a], [second, b]) =>
      b.filter(isOpen).length - a.filter(isOpen).length || first.localeCompare(second),
  );
  const clear = button("Clear the filters", () =>
    setQuery({ q: "", state: "", flow: "", label: "", owner: "" }),
  );
  const nothing = tasks().length
    ? emptyState("No task fits", "Try fewer words, or another filter.", clear)
    : emptyState(
        "No tasks yet",
        "A task is one piece of work on its way through a flow. `taskflow task new TITLE` opens one.",
      );
  const body = [
    boardHeading("board"),
    problemList([...problems, ...(value?.taskWarnings ?? [])]),
    atWork(),
    tasks().length > 0 && filters(shown.length),
    flows.length ? flows.map(([flow, own]) => lane(flow, own)) : nothing,
  ];
  return { title: "Board", body };
}

/** @param {"board" | "stats"} current */
export function boardHeading(current) {
  const actions = canEdit && [
    button("Sync", sync),
    button("Next to start", openNextTask),
    button("New task", newTask, { "data-look": "primary" }),
  ];
  return [
    heading("Board", null, actions),
    tabs("Board", [
      { label: "Tasks", href: href("board"), isCurrent: current === "board" },
      { label: "Statistics", href: href("stats"), isCurrent: current === "stats" },
    ]),
  ];
}

function atWork() {
  const rows = liveAgents().map((agent) => {
    const task = tasks().find(({ id }) => id === agent.task);
    const place = task
      ? h("a", { href: href("tasks", task.id) }, task.title)
      : h("small", `No task, in ${agent.worktree}`);
    return h("li", { key: agent.id }, place, agentLine(agent));
  });
  return rows.length > 0 && section("At work", h("ul.at-work", rows));
}

function filtered() {
  const found = param("q") ? new Set(findTasks(param("q")).map(({ item }) => item)) : null;
  const [, , isInState] = STATES.find(([state]) => state === param("state")) ?? STATES[0];
  const [flow, label, owner] = ["flow", "label", "owner"].map(param);
  return tasks().filter(
    (task) =>
      isInState(task) &&
      (found?.has(task) ?? true) &&
      (!flow || task.flow === flow) &&
      (!label || task.labels.includes(label)) &&
      (!owner || task.owner === owner),
  );
}

/** @param {number} shown */
function filters(shown) {
  /** @param {string} name @param {(task: Summary) => string[]} valuesOf */
  const by = (name, valuesOf) => {
    const values = unique(tasks().flatMap(valuesOf)).sort();
    /** @type {[string, string][]} */
    const options = values.map((value) => [
      value,
      name === "flow" ? (flowOf({ flow: value })?.title ?? value) : value,
    ]);
    const set = (/** @type {string} */ value) => setQuery({ [name]: value });
    return (
      values.length > 0 &&
      select([["", `Any ${name}`], ...options], param(name), set, `Filter by ${name}`)
    );
  };
  return h(
    "div.row.filters",
    h("input", {
      type: "search",
      "aria-label": "Filter the tasks",
      placeholder: "Filter by any word",
      value: param("q"),
      oninput: ({ target }) => setQuery({ q: target.value }),
    }),
    select(
      STATES.map(([id, name]) => [id, name]),
      param("state"),
      (state) => setQuery({ state }),
      "Filter by state",
    ),
    by("flow", (task) => [task.flow]),
    by("label", (task) => task.labels),
    by("owner", (task) => (task.owner ? [task.owner] : [])),
    h("small", { role: "status" }, count(shown, "task")),
  );
}

/** One flow. Only a status with tasks gets a column, and columns wrap, so none is out of sight. @param {string} id @param {Summary[]} own */
function lane(id, own) {
  const flow = flowOf({ flow: id });
  const { kept = [], cancelled = [] } = Object.groupBy(own, (task) =>
    task.cancelled ? "cancelled" : "kept",
  );
  const byStatus = Map.groupBy(kept, (task) => task.status);
  const statuses = unique([
    ...(flow?.statuses ?? []).map((status) => status.id),
    ...byStatus.keys(),
  ]).map((status) => statusOf({ flow: id, status }));
  const overview = statuses.map((status) => {
    const number = byStatus.get(status.id)?.length ?? 0;
    return h("li", { "data-empty": !number }, statusLabel(status), number);
  });
  /** @param {boolean} areOpen */
  const columns = (areOpen) =>
    statuses
      .filter((status) => byStatus.get(status.id)?.some(isOpen) === areOpen)
      .map((status) => column(id, status, byStatus.get(status.id) ?? []));
  const closed = [...columns(false), cancelled.length > 0 && column(id, CANCELLED, cancelled)];
  return h(
    "section",
    { key: id },
    h("h2", flow ? h("a", { href: href("flows", id) }, flow.title) : id),
    h("ol.pipeline", overview),
    h("div.columns", columns(true)),
    h("div.columns.closed", closed),
  );
}

/** @param {string} flow @param {Status} status @param {Summary[]} own */
function column(flow, status, own) {
  const isClosed = !own.some(isOpen);
  const ordered = isClosed
    ? own.toSorted((a, b) => b.since.localeCompare(a.since))
    : own.toSorted(
        (a, b) => Number(!a.claim) - Number(!b.claim) || Number(a.blocked) - Number(b.blocked),
      );
  const [shown, more] = firstOf(
    `column ${flow} ${status.id}`,
    ordered,
    isClosed ? CLOSED_AT_FIRST : CARDS_AT_FIRST,
  );
  const aliases = flowOf({ flow })?.states.filter((state) => state.mapsTo === status.id) ?? [];
  const names = aliases.map((state) => `${state.title} · `);
  const title = h("h3", statusLabel(status), h("small", names, own.length));
  return h("div.column", { key: status.id }, title, h("ul", shown.map(card)), more);
}

/** @param {Summary} task */
function card(task) {
  const { last, parent } = task;
  const agents = agentsOn(task.id);
  const priority = canEdit && isOpen(task) ? prioritySelect(task) : badge(`P${task.priority}`);
  return h(
    "li.card",
    { key: task.id, "data-closed": !isOpen(task) },
    parent && h("small", "Part of ", h("a", { href: href("tasks", parent) }, parent)),
    h("a", { href: href("tasks", task.id) }, task.title),
    h("div.row", priority, taskBadges(task), task.owner && h("small", task.owner)),
    progress(task),
    agents.length ? agents : last && h("small", `${told(last)}, `, age(last.time)),
    !task.claim && !task.blocked && nextCommands(task, 1),
  );
}
