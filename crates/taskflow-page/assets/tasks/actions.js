// What a person can do with tasks, each as a request or as the dialog that leads to one.

/** @import { OpenMove, Summary, Task } from "../types.js" */
/** @import { Shown } from "./looked.js" */
/** @import { Field } from "../parts/fields.js" */
import { get, post } from "../data/server.js";
import { askAgain, askAgainAbout, definitions } from "../data/store.js";
import { h, redraw } from "../lib/dom.js";
import { bare, count } from "../lib/format.js";
import { go, href, route } from "../lib/router.js";
import { attempt, openDialog } from "../parts/dialog.js";
import { toast } from "../parts/toast.js";
import { passOwnEvent } from "./looked.js";
import { flowOf, PRIORITIES } from "./standing.js";

const LISTS = /** @type {const} */ (["labels", "links", "after"]);

/** How long a priority that was reached by key must stay before it is stored. */
const SETTLE_MS = 1500;

/** The priority that is on its way to being a task's. @type {Map<string, {rank: string, timer: number}>} */
const unsent = new Map();

let isByKey = false;

/** @type {Field} */
const NOTE = { label: "Note", control: "prose" };

/** @type {Record<string, Field>} */
const DETAILS = {
  priority: { label: "Priority", control: "select", options: PRIORITIES },
  labels: { label: "Labels", control: "list", hint: "With commas between them." },
  after: {
    label: "After the tasks",
    control: "list",
    hint: "It is blocked until these are finished.",
  },
  links: { label: "Links", control: "lines", hint: "One on each line." },
};

/** @param {Shown} task @param {string} action @param {object} fields @param {string} done What to say then. */
export async function act(task, action, fields, done) {
  const answer = await post("task", { id: task.id, action, ...fields }, task.project);
  passOwnEvent(task, answer.history);
  await askAgainAbout(task.id);
  const isNew = (/** @type {{code: string}} */ one) =>
    !task.warnings.some(({ code }) => code === one.code);
  const warning = answer.warnings?.find(isNew);
  toast(warning ? `${done} Warning: ${warning.message}.` : done);
}

export function newTask() {
  const { flows } = definitions();
  const usable = flows.some((flow) => flow.installed)
    ? flows.filter((flow) => flow.installed)
    : flows;
  openDialog({
    title: "New task",
    action: "Create the task",
    keptAs: "new task",
    values: { flow: usable[0]?.id, priority: "2" },
    fields: () => ({
      title: { label: "Title", required: true },
      body: {
        label: "Description",
        control: "prose",
        hint: "Markdown. Agents read it as the document `body`.",
      },
      flow: {
        label: "Flow",
        control: "select",
        options: usable.map(({ id, title }) => [id, title]),
      },
      ...DETAILS,
    }),
    async submit({ title, body, flow, priority, ...add }) {
      const { id } = await post("new-task", { title, body, flow, priority: +priority, add });
      go(href("tasks", id));
    },
  });
}

/** @param {Task} task */
export function editTask(task) {
  const { title, owner, labels, links, after } = task;
  openDialog({
    title: "Edit the task",
    action: "Save",
    values: { title, owner, labels, links, after, priority: `${task.priority}` },
    fields: () => ({
      title: { label: "Title", required: true },
      owner: { label: "Owner" },
      ...DETAILS,
    }),
    // Only what was changed is sent, so that a teammate's edit of the rest stays.
    submit(values) {
      const only = (/** @type {any} */ wanted, /** @type {unknown} */ old) =>
        wanted === old ? undefined : wanted;
      /** @param {Record<string, any>} one @param {Record<string, any>} other */
      const onlyIn = (one, other) =>
        Object.fromEntries(
          LISTS.map((list) => [list, [...new Set(one[list]).difference(new Set(other[list]))]]),
        );
      const changes = {
        title: only(values.title, title),
        owner: only(values.owner ?? "", owner ?? ""),
        priority: only(+values.priority, task.priority),
        add: onlyIn(values, task),
        remove: onlyIn(task, values),
      };
      return act(task, "edit", changes, "Saved.");
    },
  });
}

/** Each arrow key changes a select's value, and only the last is meant. @param {Summary} task */
export function prioritySelect(task) {
  const send = async () => {
    const chosen = unsent.get(task.id);
    if (!chosen?.timer) return;
    clearTimeout(chosen.timer);
    chosen.timer = 0;
    if (+chosen.rank !== task.priority) {
      await attempt("The priority was not changed", async () => {
        await act(task, "edit", { priority: +chosen.rank }, "Priority changed.");
        if (route.screen === "board") await askAgain("tasks");
      });
    }
    if (unsent.get(task.id) === chosen) unsent.delete(task.id);
    redraw();
  };
  return h(
    "select",
    {
      value: unsent.get(task.id)?.rank ?? `${task.priority}`,
      "aria-label": `Priority of ${task.title}`,
      onpointerdown() {
        isByKey = false;
      },
      onkeydown(event) {
        isByKey = event.key !== "Enter";
        if (!isByKey) send();
      },
      onchange({ target }) {
        clearTimeout(unsent.get(task.id)?.timer);
        unsent.set(task.id, {
          rank: target.value,
          timer: setTimeout(send, isByKey ? SETTLE_MS : 0),
        });
      },
      onblur: send,
    },
    PRIORITIES.map(([rank, name]) => h("option", { value: rank }, name)),
  );
}

/** @param {Task} task @param {OpenMove} move */
export function advance(task, { agent, to }) {
  openDialog({
    title: `Move to ${to}`,
    about: `This records the move that \`${bare(agent)}\` makes when its work is done. It runs no agent.`,
    action: "Move",
    fields: () => ({ note: NOTE }),
    submit: ({ note }) => act(task, "advance", { agent, to, note }, `Moved to ${to}.`),
  });
}

/** @param {Task} task */
export function setStatus(task) {
  const { flows } = definitions();
  openDialog({
    title: "Set the status",
    about: "This goes round the flow: no gate or evidence is asked for.",
    action: "Set the status",
    values: { flow: task.flow, status: task.status },
    fields: ({ flow }) => ({
      flow: {
        label: "Flow",
        control: "select",
        options: flows.map(({ id, title }) => [id, title]),
      },
      status: {
        label: "Status",
        control: "select",
        options: flowOf({ flow })?.statuses.map(({ id, title }) => [id, title]),
      },
      note: NOTE,
    }),
    submit: ({ flow, status, note }) =>
      act(
        task,
        "set",
        { status, note, flow: flow === task.flow ? null : flow },
        `Set to ${status}.`,
      ),
  });
}

/** @param {Task} task */
export function claim(task) {
  const holder = task.claim;
  openDialog({
    title: holder ? "Take the task over" : "Claim the task",
    about: holder
      ? `${holder.name} has it now, in \`${holder.worktree}\`.`
      : "Nobody else can then start it.",
    action: holder ? "Take it over" : "Claim",
    fields: () => ({ name: { label: "For", hint: "By default, your name in git." } }),
    submit: ({ name }) =>
      act(task, "start", { name, force: Boolean(holder), seen: task.revision }, "Claimed."),
  });
}

/** @param {Shown} task */
export function release(task) {
  openDialog({
    title: "End the claim",
    about: `${task.claim?.name} has it now, in \`${task.claim?.worktree}\`. Anyone can then start it.`,
    action: "End the claim",
    submit: () => act(task, "stop", { force: !task.claim?.here }, "Nobody has it now."),
  });
}

/** @param {Task} task */
export function cancelOrReopen(task) {
  const [action, title, done] = task.cancelled
    ? ["reopen", "Reopen the task", "Reopened."]
    : ["cancel", "Cancel the task", "Cancelled."];
  openDialog({
    title,
    action: title,
    fields: () => ({ note: NOTE }),
    submit: ({ note }) => act(task, action, { note }, done),
  });
}

/** @param {Task} task */
export function removeTask(task) {
  openDialog({
    title: "Remove the task",
    about:
      "It goes for good, in every worktree and clone. To keep it on the board, cancel it instead.",
    action: "Remove for good",
    isDangerous: true,
    submit: () => act(task, "remove", {}, "Removed.").then(() => go(href("board"))),
  });
}

/** @param {Task} task */
export function gather(task) {
  return attempt("The events were not gathered", () =>
    act(task, "gather", {}, "Its whole record is now in this worktree."),
  );
}

export function openNextTask() {
  return attempt("No task to start", async () => go(href("tasks", await get("next"))));
}

export function sync() {
  const { hasTaskRemote } = definitions().settings;
  openDialog({
    title: "Sync the tasks",
    about:
      "This exchanges task events with a git remote. It changes no branch and no file of yours.",
    action: "Sync",
    values: { remote: hasTaskRemote ? undefined : "origin" },
    fields: () => ({
      remote: {
        label: "Remote",
        hint: hasTaskRemote ? "By default, the config's `taskRemote`." : "",
      },
    }),
    async submit({ remote }) {
      const { received, sent } = await post("sync", { remote });
      toast(`Received ${count(received, "event")}, and sent ${sent}.`);
    },
  });
}
