// What a project without tasks shows in its inbox.

import { canEdit } from "../data/snapshot.js";
import { definitions } from "../data/store.js";
import { h } from "../lib/dom.js";
import { href } from "../lib/router.js";
import { button, copyable } from "../parts/bits.js";
import { newDefinition } from "../screens/library.js";
import { newTask } from "../tasks/actions.js";

export function firstSteps() {
  const installed = definitions().flows.filter((flow) => flow.installed);
  const choose = canEdit && [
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
  const task = canEdit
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
