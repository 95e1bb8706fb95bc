// What a person can do with tasks, each as a request or as the dialog that leads to one.

/** @import { OpenMove, Task } from "../types.js" */
/** @import { Field } from "../parts/fields.js" */
import { get, post } from "../data/server.js";
import { askAgain, definitions } from "../data/store.js";
import { bare, count } from "../lib/format.js";
import { go, href } from "../lib/router.js";
import { attempt, openDialog } from "../parts/dialog.js";
import { select } from "../parts/fields.js";
import { toast } from "../parts/toast.js";
import { flowOf, PRIORITIES } from "./standing.js";

const LISTS = /** @type {const} */ (["labels", "links", "after"]);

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

/** @param {Task} task @param {string} action @param {object} fields @param {string} done What to say then. */
export async function act(task, action, fields, done) {
  const answer = await post("task", { id: task.id, action, ...fields });
  await askAgain("tasks");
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
      await askAgain("tasks");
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

/** @param {Task} task */
export function prioritySelect(task) {
  /** @param {string} rank */
  const set = (rank) =>
    attempt("The priority was not changed", () =>
      act(task, "edit", { priority: +rank }, "Priority changed."),
    );
  return select(PRIORITIES, `${task.priority}`, set, `Priority of ${task.title}`);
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
      act(task, "start", { name, force: Boolean(holder), seen: task.history.length }, "Claimed."),
  });
}

/** @param {Task} task */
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
