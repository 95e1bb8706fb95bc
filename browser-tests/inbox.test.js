import assert from "node:assert/strict";
import { scenario } from "./support/scenario.js";

/** Two tasks at a gate that binds, of which the younger is the more urgent. */
function twoWaiting(project) {
  project.write(".taskflow/config.json", {
    version: 1,
    install: ["flow:default"],
    enforceGates: true,
  });
  project.ok("install");
  for (const [id, priority] of Object.entries({ older: 2, urgent: 0 })) {
    project.ok(`task new ${id} --priority ${priority}`);
    project.ok(`advance ${id} --agent taskmaster`);
  }
}

scenario(
  "an approval lets a refused advance through, and says who gave it and how",
  async ({ project, person, visit }) => {
    twoWaiting(project);
    assert.equal(project.run("advance urgent --agent task-implement").status, 1);
    await visit();
    assert.deepEqual(await person.texts(".inbox h2"), ["urgent", "older"]);
    assert.equal(await person.page.title(), "(2) Inbox · shop");
    await person.sees("Waiting for under a minute");

    await person.fill("Note on urgent", "Keep the old API");
    await person.click("Approve");
    await person.sees("/task-implement urgent", "main section");
    assert.equal(await person.page.title(), "(1) Inbox · shop");
    const { event, user, note } = project.task("urgent").history.at(-1);
    assert.deepEqual(
      [event, user, note],
      ["gate-opened", "lead", "approved in the page: Keep the old API"],
    );
    project.ok("advance urgent --agent task-implement");
    assert.equal(project.run("advance older --agent task-implement").status, 1);
  },
);

scenario(
  "a rejection needs a note, which outlasts a reload, and works by keyboard",
  async ({ project, person, visit }) => {
    twoWaiting(project);
    await visit();
    await person.tabTo("Reject");
    await person.press("Enter");
    await person.sees("a rejection needs a note", ".refusal");
    await person.fill("Note on urgent", "Too vague");
    await person.reload();
    await person.tabTo("Reject");
    await person.press("Enter");
    await person.sees("Sent back.", ".inbox");
    const { status, history } = project.task("urgent");
    assert.deepEqual(
      [status, history.at(-1).event, history.at(-1).note],
      ["draft", "rejected", "Too vague"],
    );
  },
);

scenario(
  "a move in a new worktree shows without disturbing typing, and notifies",
  async ({ project, person, visit }) => {
    twoWaiting(project);
    project.commit();
    await visit();
    // A headless browser has no desktop to show a notification on.
    await person.page.evaluate(() => {
      window.notices = [];
      window.Notification = class {
        static permission = "granted";
        static requestPermission = async () => "granted";
        constructor(_, { body }) {
          window.notices.push(body);
        }
      };
    });
    await person.click("Notify me");
    await person.sees("You will be notified");
    await person.fill("Note on older", "Half a thou");

    const cwd = project.worktree("feature");
    project.ok("task new newest --priority 1", { cwd });
    project.ok("advance newest --agent taskmaster", { cwd });
    await person.sees("newest", ".inbox");
    await person.page.keyboard.type("ght");
    assert.equal(await person.valueOf("Note on older"), "Half a thought");
    assert.deepEqual(await person.page.evaluate(() => window.notices), ["newest"]);
  },
);

scenario(
  "an empty project shows how to begin, and the steps lead to a first task",
  async ({ project, person, visit }) => {
    project.ok("init --bare");
    await visit();
    await person.click("Install the default flow");
    await person.click("Apply");
    await person.sees("Everything is installed");
    await person.click("Inbox");
    await person.click("Open the first task");
    await person.fill("Title", "Say hello");
    await person.submit("Create the task");
    await person.sees("/taskmaster say-hello");
    assert.equal(project.task("say-hello").status, "draft");
    project.ok("check --strict");
  },
);

scenario("an answer that comes just after a click on a link does not undo it", async (given) => {
  twoWaiting(given.project);
  await given.visit();
  await given.person.go("#install");
  await given.person.page.evaluate(async () => {
    const { setQuery } = await import("/assets/lib/router.js");
    document.querySelector('nav a[href="#inbox"]').click();
    setQuery({ add: "" });
  });
  await given.person.sees("urgent", ".inbox");
});

scenario("a double click approves one task", async ({ project, person, visit }) => {
  twoWaiting(project);
  await visit();
  const { x, y } = await (await person.find("Approve")).clickablePoint();
  await person.page.mouse.click(x, y);
  await person.sees("Approved.", ".inbox");
  await person.page.mouse.click(x, y);
  await person.find("Approve");
  assert.ok(project.task("older").waiting);
});

scenario(
  "a spec that changes after its approval comes back to the inbox, with the change",
  async ({ project, person, visit }) => {
    project.ok("init");
    project.ok("task new t");
    project.ok("task doc t spec --set -", { input: "Keep it.\n" });
    project.ok("advance t --agent taskmaster");
    await visit();
    await person.sees("It covers spec");
    await person.click("Approve");
    await person.sees("Nothing waits for you");

    project.ok("task doc t spec --set -", { input: "Drop it.\n" });
    await person.sees("+Drop it.", ".inbox .diff");
    assert.equal(project.run("advance t --agent task-implement").status, 1);
  },
);

scenario(
  "a passed check shows as stale once the code changes",
  async ({ project, person, visit }) => {
    project.write(".taskflow/config.json", { version: 1, checks: { test: "true" } });
    project.ok("task new t");
    project.ok("verify t test");
    await visit();
    await person.go("#tasks/t");
    await person.sees("test passed");
    await person.seesNo("stale");

    project.write("code", "broken");
    await person.page.evaluate(() => window.dispatchEvent(new Event("focus")));
    await person.sees("test passed (stale)");
  },
);

scenario(
  "an approval is for the commit that the page shows",
  async ({ project, person, visit }) => {
    project.ok("init --flow autopilot");
    project.git(["add", "-A"]);
    project.git(["commit", "-m", "Start"]);
    project.ok("task new t");
    project.ok("task start t --branch");
    const commit = (text) => {
      project.write("code", text);
      project.git(["add", "code"]);
      project.git(["commit", "-m", text]);
      return project.task("t").commit.slice(0, 10);
    };
    const first = commit("one");
    project.ok("task set t implemented");
    for (const name of ["review-correctness", "review-security", "review"])
      project.ok(`task doc t ${name} --set -`, { input: "No findings.\n" });
    project.ok("advance t --agent autopilot/review --to approved");
    await visit();
    await person.sees(`Your approval is for commit ${first}`);
    await person.click("Approve");
    await person.sees("taskflow land t", "main section");

    const second = commit("two");
    await person.sees(`Your approval is for commit ${second}`, ".inbox");
    assert.equal(project.run("land t").status, 1);
    await person.click("Approve");
    await person.seesNo("Your approval is for");
    project.ok("land t");
    assert.equal(project.task("t").status, "merged");
  },
);
